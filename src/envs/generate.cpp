#include "envs/generate.hpp"

#include <memory>
#include <utility>

#include <fmt/core.h>

#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast::envs {

void Blueprint::check_fits(std::uint64_t count) const {
  model::check_range("the number of states", states, 1, kMaxRows);
  model::check_range("the number of actions", actions, 1, kMaxRows);
  model::check_range("states x actions", states * actions, 1, kMaxRows);
  const std::uint64_t outcomes = states * actions * widest_row;
  model::check_range("the number of outcomes in an instance", outcomes, 1, kMaxOutcomes);
  if (horizon) model::check_range("the horizon", *horizon, 1, UINT32_MAX);
  model::check_range("the number of instances in one batch", count, 1,
                     std::min(kMaxRows / (states * actions), kMaxOutcomes / outcomes));
}

Draft::Draft(const Context& context, const Blueprint& blueprint, const Instances& instances)
    : context_(context),
      blueprint_(blueprint),
      seed_(instances.seed),
      shape_{.instances = static_cast<std::uint32_t>(instances.count),
             .states = static_cast<std::uint32_t>(blueprint.states),
             .actions = static_cast<std::uint32_t>(blueprint.actions),
             .first_instance = instances.first} {
  blueprint.check_fits(instances.count);
  constexpr std::size_t kRowBytes = sizeof(std::uint32_t) + sizeof(double);
  const std::size_t outcome_bytes =
      sizeof(std::uint32_t) + 2 * sizeof(double) + (blueprint.noise > 0 ? sizeof(float) : 0);
  context.require_memory(
      static_cast<double>(rows() * (kRowBytes + blueprint.widest_row * outcome_bytes)),
      "the model");
  arrays_.row_begin = {context, std::size_t{rows()} + 1};
  arrays_.mean_reward = {context, rows()};
  arrays_.start_begin = {context, instances.count + 1};
  arrays_.start_state = {context, instances.count};
  arrays_.start_probability = {context, instances.count};
}

std::size_t Draft::grain() const {
  constexpr std::size_t kOutcomesAtATime = 1U << 13;
  return kOutcomesAtATime / blueprint_.widest_row + 1;
}

core::Generation Draft::generation() {
  core::Generation view{shape_, core::PhiloxKey::from_seed(seed_), blueprint_.noise};
  detail::for_each_array([](auto& pointer, auto& buffer) { pointer = buffer.data(); }, view,
                         arrays_);
  return view;
}

void Draft::allocate_outcomes(std::size_t count) {
  arrays_.probability = {context_, count};
  arrays_.entry = {context_, count};
  arrays_.reward = {context_, count};
  if (blueprint_.noise > 0) arrays_.deviation = {context_, count};
}

Mdp Draft::finish() {
  // The model may be used on another stream.
  context_.synchronize();
  const detail::ModelInfo info{.shape = shape_, .complete = true};
  return Mdp(std::make_shared<detail::ModelData>(info, std::move(arrays_)))
      .with_horizon(blueprint_.horizon);
}

}  // namespace rollcast::envs
