#include <cstddef>

#include <fmt/format.h>

#include <rollcast/core/action_tables.hpp>
#include <rollcast/error.hpp>
#include <rollcast/solve.hpp>

#include "backend/for_each.hpp"
#include "model/checks.hpp"
#include "solve/mirror.hpp"
#include "solve/request.hpp"

namespace rollcast {
namespace {

constexpr std::size_t kPlacesPerPiece = 4096;

std::uint32_t checked_place(const Values& values, std::uint32_t state, At at) {
  const auto instances = static_cast<std::uint32_t>(values.instance_values.size());
  return exact::checked_place({instances, values.steps, values.states}, state, at);
}

void check_by_state(const Values& values) {
  if (values.observations > 0) {
    throw InvalidArgument(
        "the values are of a policy that observes, so each is for a state and an observation; "
        "read them with Values::seeing");
  }
}

void check_belong_together(const Mdp& mdp, const Values& values) {
  check_by_state(values);
  const std::uint32_t steps = mdp.horizon().value_or(1);
  if (values.instance_values.size() != mdp.instances() || values.steps != steps ||
      values.states != mdp.states() ||
      values.state_values.size() != std::size_t{mdp.instances()} * steps * mdp.states()) {
    throw InvalidArgument(fmt::format(
        "the values are for {} x {} x {} instances, steps and states; the model has {} x {} x {}",
        values.instance_values.size(), values.steps, values.states, mdp.instances(), steps,
        mdp.states()));
  }
}

core::ValuesView view_of(const Mdp& mdp, const core::ModelView& model, const double* values) {
  return {model, mdp.horizon().value_or(0), mdp.discount(), values};
}

/// A `T` for each (place, action), which `Fill` writes.
template <class T, class Fill>
std::vector<T> action_table(const Context& context, const Mdp& mdp, const Values& values) {
  check_belong_together(mdp, values);
  const Context chosen = exact::context_for(context, mdp, 1);
  const std::size_t places = values.state_values.size();
  const double bytes = static_cast<double>(places * mdp.actions()) * sizeof(T);
  for (const Context& holder : {Context::reference(), chosen}) {
    holder.require_memory(bytes, "a table of every state's actions");
  }
  std::vector<T> table(places * mdp.actions());
  exact::Mirror<const double> input(chosen, values.state_values);
  exact::Mirror<T> output(chosen, table);
  input.upload();
  backend::for_each(chosen, static_cast<std::uint32_t>(places), kPlacesPerPiece,
                    Fill{view_of(mdp, mdp.view(chosen), input.data()), output.data()});
  output.download();
  return table;
}

}  // namespace

double Values::of(std::uint32_t state, At at) const {
  check_by_state(*this);
  return state_values[checked_place(*this, state, at)];
}

double Values::seeing(std::uint32_t state, std::uint32_t observation, At at) const {
  if (observations == 0) return of(state, at);
  model::check_index("observation", observation, observations);
  return state_values[checked_place(*this, state, at) * observations + observation];
}

std::vector<double> q_values(const Context& context, const Mdp& mdp, const Values& values) {
  return action_table<double, core::FillActionValues>(context, mdp, values);
}

std::vector<std::uint8_t> optimal_action_mask(const Context& context, const Mdp& mdp,
                                              const Solution& solution) {
  return action_table<std::uint8_t, core::MarkOptimalActions>(context, mdp, solution);
}

std::vector<double> action_values(const Mdp& mdp, const Values& values, std::uint32_t state,
                                  At at) {
  check_belong_together(mdp, values);
  std::vector<double> result(mdp.actions());
  view_of(mdp, mdp.view(), values.state_values.data())
      .fill_action_values(checked_place(values, state, at), result.data());
  return result;
}

std::vector<std::uint32_t> optimal_actions(const Mdp& mdp, const Solution& solution,
                                           std::uint32_t state, At at) {
  check_belong_together(mdp, solution);
  std::vector<std::uint8_t> marks(mdp.actions());
  view_of(mdp, mdp.view(), solution.state_values.data())
      .mark_optimal_actions(checked_place(solution, state, at), marks.data());
  std::vector<std::uint32_t> tied;
  for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
    if (marks[action] != 0) tied.push_back(action);
  }
  return tied;
}

}  // namespace rollcast
