#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include <rollcast/core/bellman.hpp>
#include <rollcast/error.hpp>
#include <rollcast/solve.hpp>

#include "model/checks.hpp"

namespace rollcast {
namespace {

/// Checks `state` and `at`, and returns `at` without the dimensions that `values` do not have.
At checked_place(const Values& values, std::uint32_t state, At at) {
  const std::size_t instances = values.instance_values.size();
  const At place{.step = values.steps > 1 ? at.step : 0,
                 .instance = instances > 1 ? at.instance : 0};
  model::check_index("state", state, values.states);
  model::check_index("step", place.step, values.steps);
  model::check_index("instance", place.instance, instances);
  return place;
}

std::size_t table_offset(const Values& values, At at) {
  return (std::size_t{at.instance} * values.steps + at.step) * values.states;
}

void check_belong_together(const Mdp& mdp, const Values& values) {
  const std::uint32_t steps = mdp.horizon().value_or(1);
  if (values.instance_values.size() != mdp.instances() || values.steps != steps ||
      values.states != mdp.states()) {
    throw InvalidArgument(fmt::format(
        "the values are for {} x {} x {} instances, steps and states; the model has {} x {} x {}",
        values.instance_values.size(), values.steps, values.states, mdp.instances(), steps,
        mdp.states()));
  }
}

}  // namespace

double Values::of(std::uint32_t state, At at) const {
  return state_values[table_offset(*this, checked_place(*this, state, at)) + state];
}

std::vector<double> action_values(const Mdp& mdp, const Values& values, std::uint32_t state,
                                  At at) {
  check_belong_together(mdp, values);
  at = checked_place(values, state, at);
  const double* next_values = values.state_values.data() + table_offset(values, at);
  if (mdp.horizon()) {
    next_values = at.step + 1 < values.steps ? next_values + values.states : nullptr;
  }
  const core::Lookahead ahead{mdp.view(), at.instance, at.step, mdp.discount(), next_values};
  std::vector<double> result(mdp.actions(), -core::kUnbounded);
  for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
    const std::size_t row = ahead.first_row(state) + action;
    if (ahead.model.available(row)) result[action] = ahead.action_value(row);
  }
  return result;
}

std::vector<std::uint32_t> optimal_actions(const Mdp& mdp, const Solution& solution,
                                           std::uint32_t state, At at) {
  const std::vector<double> values = action_values(mdp, solution, state, at);
  const double best = std::ranges::max(values);
  const At place = checked_place(solution, state, at);
  std::vector<std::uint32_t> tied;
  for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
    if (mdp.available(state, action, place) && values[action] >= best - core::tie_width(best)) {
      tied.push_back(action);
    }
  }
  return tied;
}

}  // namespace rollcast
