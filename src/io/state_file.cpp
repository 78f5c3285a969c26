#include "io/state_file.hpp"

#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace rollcast::io {

void StateFile::begin(const Mdp& chunk, std::uint32_t steps,
                      std::initializer_list<std::string_view> columns) {
  const bool is_first = admit(chunk);
  if (!is_first && (chunk.first_instance() != next_instance_ || steps != steps_)) {
    place().refuse(
        fmt::format("a chunk starts at instance {} and has {} steps; expected instance {} and {}",
                    chunk.first_instance(), steps, next_instance_, steps_));
  }
  steps_ = steps;
  next_instance_ = chunk.first_instance() + chunk.instances();

  if (is_first && table() != nullptr) {
    if (numbered()) table()->cell("instance");
    if (steps > 1) table()->cell("step");
    table()->cell("state");
    for (const std::string_view column : columns) table()->cell(column);
    table()->end_row();
  }
  if (numbered() && arrays() != nullptr) {
    std::vector<std::uint64_t> numbers(chunk.instances());
    std::iota(numbers.begin(), numbers.end(), chunk.first_instance());
    arrays()->append("instance", numbers);
  }
}

TableWriter& StateFile::row_of(const Mdp& chunk, std::uint32_t state, At at) {
  if (numbered()) table()->cell(chunk.first_instance() + at.instance);
  if (steps_ > 1) table()->cell(at.step);
  return table()->cell(chunk.state_names()[state]);
}

std::vector<std::int32_t> lowest_actions(const Mdp& mdp, const Policy& policy,
                                         std::uint32_t steps) {
  const core::PolicyView rules = policy.view();
  const bool complete = mdp.data().info().complete;
  std::optional<core::ModelView> model;  // It may have to be downloaded.
  std::vector<std::int32_t> actions;
  actions.reserve(std::size_t{mdp.instances()} * steps * mdp.states());
  for_each_state(mdp, steps, [&](std::uint32_t state, At at) {
    const std::uint32_t rule = rules.rule(at.instance, at.step, state);
    if (complete && rule < core::kMixtureBit)
      return actions.push_back(static_cast<std::int32_t>(rule));
    if (!model) model = mdp.view();
    std::int32_t& lowest = actions.emplace_back(kNoAction);
    rules.for_each_action(rule, *model, model->first_row(at.instance, at.step, state),
                          [&](std::uint32_t action, double /*probability*/) {
                            if (lowest == kNoAction) lowest = static_cast<std::int32_t>(action);
                          });
  });
  return actions;
}

void append_actions(ArrayWriter& arrays, const Mdp& mdp, std::span<const std::int32_t> actions,
                    const ArrayWriter::Shape& row_shape) {
  if (std::in_range<std::int8_t>(mdp.actions() - 1)) {
    arrays.append("action", std::vector<std::int8_t>(actions.begin(), actions.end()), row_shape);
  } else if (std::in_range<std::int16_t>(mdp.actions() - 1)) {
    arrays.append("action", std::vector<std::int16_t>(actions.begin(), actions.end()), row_shape);
  } else {
    arrays.append("action", actions, row_shape);
  }
}

}  // namespace rollcast::io
