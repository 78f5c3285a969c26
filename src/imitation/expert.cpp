#include <algorithm>
#include <utility>

#include <rollcast/expert.hpp>
#include <rollcast/solve.hpp>

#include "imitation/cells.hpp"
#include "imitation/tables.hpp"

namespace rollcast {

Expert::Expert(Policy table) : table_(std::move(table)), per_step_(table_->shape().steps > 1) {
  if (table_->shape().observes) {
    throw InvalidArgument("the expert goes by observations; expected one that sees the state");
  }
}

Expert::Expert(Function function, ExpertOptions options, bool deterministic)
    : function_(std::move(function)), per_step_(options.per_step), deterministic_(deterministic) {
  if (!function_) throw InvalidArgument("the expert is empty; expected a function");
}

Expert Expert::optimal(const Context& context, const Mdp& mdp) {
  return solve(context, mdp).policy;
}

Expert Expert::noisy(const Mdp& mdp, const Policy& table, double noise) {
  model::check_chance("the noise", noise);
  const Expert checked(table);
  table.check_fits(mdp);
  return imitation::mix(mdp, table, Policy::uniform(), noise);
}

Expert Expert::deterministic(Function function, ExpertOptions options) {
  return {std::move(function), options, true};
}

Expert Expert::stochastic(Function function, ExpertOptions options) {
  return {std::move(function), options, false};
}

bool Expert::deterministic_in(const Mdp& mdp) const {
  if (!table_) return deterministic_;
  table_->check_fits(mdp);
  const core::PolicyView table = table_->view();
  const auto is_action = [](std::uint32_t rule) { return rule < core::kMixtureBit; };
  if (std::ranges::all_of(table_->rules().rules, is_action)) return true;
  const core::ModelView model = mdp.view();
  const imitation::Cells cells(mdp, per_step_ || mdp.steps() > 1);
  for (std::uint32_t cell = 0; cell < cells.size(); ++cell) {
    const auto [step, instance] = cells.at(cell);
    const std::uint32_t state = cells.state(cell);
    if (is_action(table.rule(instance, step, state))) continue;
    if (model.has_actions(model.first_row(instance, step, state))) return false;
  }
  return true;
}

}  // namespace rollcast
