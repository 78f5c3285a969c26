#include "model/hash.hpp"

#include <span>

namespace rollcast::model {

Hash& Hash::add_model(const Mdp& mdp) {
  const core::ModelView view = mdp.view();
  const std::size_t outcomes = mdp.outcome_count();
  const std::size_t starts = view.start_begin[view.instances];
  return add(view.instances, view.steps, view.states, view.actions, view.first_instance)
      .add(mdp.horizon().value_or(0), mdp.discount())
      .add_all(std::span(view.row_begin, view.rows()))
      .add_all(std::span(view.entry, outcomes))
      .add_all(std::span(view.probability, outcomes))
      .add_all(std::span(view.reward, outcomes))
      .add_all(std::span(view.deviation, view.deviation != nullptr ? outcomes : 0))
      .add_all(std::span(view.start_state, starts))
      .add_all(std::span(view.start_probability, starts));
}

Hash& Hash::add_policy(const Policy& policy) {
  const detail::RuleList& list = policy.rules();
  return add_all(list.rules).add_all(list.mixture_action).add_all(list.mixture_probability);
}

}  // namespace rollcast::model
