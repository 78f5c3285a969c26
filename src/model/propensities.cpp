#include "model/propensities.hpp"

#include <utility>

#include <rollcast/detail/model_data.hpp>

namespace rollcast::model {

Propensities::Propensities(const Mdp& mdp, Policy policy)
    : policy_(std::move(policy)), view_(policy_.view()), shape_(mdp.data().info().shape) {
  policy_.check_fits(mdp);
  if (observes() || mdp.data().info().complete) return;
  const core::ModelView model = mdp.view();
  available_.resize(model.rows() / model.actions);
  for (std::size_t row = 0; row < model.rows(); ++row) {
    if (model.available(row)) ++available_[row / model.actions];
  }
}

}  // namespace rollcast::model
