#include "io/policy_tables.hpp"

#include <optional>
#include <utility>

#include <rollcast/detail/model_data.hpp>

#include "model/availability.hpp"
#include "model/policy_rows.hpp"

namespace rollcast::io {

Choices::Choices(const Mdp& mdp, PolicyShape shape)
    : actions_(mdp.actions()),
      steps_(shape.steps == 1 && mdp.steps() > 1 ? mdp.horizon().value_or(1) : 1),
      instances_(shape.instances == 1 ? mdp.instances() : 1) {
  if (!shape.observes && !mdp.data().info().complete) model_ = mdp.view();
}

bool Choices::has(std::uint32_t state, std::uint32_t action, At at) const {
  if (!model_) return true;
  if (model_->steps > 1 && at.step >= model_->steps) return false;
  for (std::uint32_t instance = at.instance; instance < at.instance + instances_; ++instance) {
    for (std::uint32_t step = at.step; step < at.step + steps_; ++step) {
      if (model_->available(model_->first_row(instance, step, state) + action)) return true;
    }
  }
  return false;
}

std::vector<std::uint32_t> Choices::in(std::uint32_t state, At at) const {
  std::vector<std::uint32_t> actions;
  for (std::uint32_t action = 0; action < actions_; ++action) {
    if (has(state, action, at)) actions.push_back(action);
  }
  return actions;
}

Acts::Acts(const Mdp& mdp, const Policy& policy)
    : mdp_(&mdp), rules_(policy.view()), complete_(mdp.data().info().complete) {
  if (policy.shape().observes) typical_state_ = model::typical_state(mdp);
}

std::vector<std::int32_t> lowest_actions(const Mdp& mdp, const Policy& policy, PolicyShape shape) {
  Acts acts(mdp, policy);
  const std::uint32_t rows = model::table_rows(mdp, shape);
  std::vector<std::int32_t> actions;
  actions.reserve(std::size_t{shape.instances} * shape.steps * rows);
  for_each_state(shape, rows, [&](std::uint32_t row, At at) {
    std::int32_t& lowest = actions.emplace_back(kNoAction);
    acts.for_each(row, at, [&](std::uint32_t action, double /*probability*/) {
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
