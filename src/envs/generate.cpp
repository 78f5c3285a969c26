#include "envs/generate.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast::envs {

void Blueprint::check_fits(std::uint64_t count) const {
  model::check_range("the number of states", states, 1, kMaxRows);
  model::check_range("the number of actions", actions, 1, kMaxRows);
  model::check_range("states x actions", states * actions, 1, kMaxRows);
  const std::uint64_t outcomes = states * actions * widest_row;
  model::check_range("the number of outcomes in an instance", outcomes, 1, kMaxOutcomes);
  model::check_range("the number of instances in one batch", count, 1,
                     std::min(kMaxRows / (states * actions), kMaxOutcomes / outcomes));
}

void check_listable(const Instances& instances, std::uint64_t bytes) {
  model::check_range("the number of instances to list", instances.count, 1, kMaxOutcomes / bytes);
  model::check_range("the first instance", instances.first, 0,
                     core::kMaxIdentity - instances.count);
}

Draft::Draft(const Context& context, const Blueprint& blueprint, const Instances& instances)
    : context_(context), blueprint_(blueprint), instances_(instances) {
  blueprint.check_fits(instances.count);
  const std::size_t starts = instances.count * blueprint.starts.size();
  constexpr std::size_t kIndexAndNumber = sizeof(std::uint32_t) + sizeof(double);
  const std::size_t outcome_bytes =
      kIndexAndNumber + sizeof(double) + (blueprint.noise > 0 ? sizeof(float) : 0);
  const std::size_t row_bytes = kIndexAndNumber + blueprint.widest_row * outcome_bytes;
  context.require_memory(static_cast<double>(rows() * row_bytes + starts * kIndexAndNumber),
                         "the model");
  arrays_.row_begin = {context, std::size_t{rows()} + 1};
  arrays_.mean_reward = {context, rows()};
  arrays_.start_begin = {context, instances.count + 1};
  arrays_.start_state = {context, starts};
  arrays_.start_probability = {context, starts};
}

core::ModelShape Draft::shape() const {
  return {.instances = static_cast<std::uint32_t>(instances_.count),
          .states = static_cast<std::uint32_t>(blueprint_.states),
          .actions = static_cast<std::uint32_t>(blueprint_.actions),
          .first_instance = instances_.first};
}

std::size_t Draft::grain() const {
  constexpr std::size_t kOutcomesAtATime = 1U << 13;
  return kOutcomesAtATime / blueprint_.widest_row + 1;
}

core::Generation Draft::generation() {
  core::Generation view{shape(), core::PhiloxKey::from_seed(instances_.seed), blueprint_.widest_row,
                        blueprint_.starts, blueprint_.noise};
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
  // The rule's own arrays are about to go, and the model may be used on another stream.
  context_.synchronize();
  const detail::ModelInfo info{.shape = shape(), .complete = true};
  return Mdp(std::make_shared<detail::ModelData>(info, std::move(arrays_)))
      .with_horizon(blueprint_.horizon);
}

}  // namespace rollcast::envs
