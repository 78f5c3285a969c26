#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/log.hpp>

#include "model/checks.hpp"

namespace rollcast::model {

/// Refuses what cannot be step number `step` of an episode of `mdp`, whose view is `model`.
inline void check_step(const Mdp& mdp, const core::ModelView& model, const LoggedStep& taken,
                       std::size_t step) {
  check_index("state", taken.state, model.states);
  check_index("action", taken.action, model.actions);
  if (taken.next_state != LoggedStep::kUnknown)
    check_index("next state", taken.next_state, model.states);
  if (model.steps > 1) check_index("step", step, model.steps);
  const At at{model.steps > 1 ? static_cast<std::uint32_t>(step) : 0};
  if (!model.available(model.first_row(0, at.step, taken.state) + taken.action)) {
    throw InvalidArgument(fmt::format("action {} is unavailable in {}",
                                      mdp.action_names()[taken.action],
                                      mdp.describe(taken.state, at)));
  }
  const bool fits = std::abs(taken.reward) <= std::numeric_limits<float>::max();  // False for NaN.
  if (!fits)
    throw InvalidArgument(fmt::format(
        "the reward is {}; expected a finite number within float32's range", taken.reward));
  check_chance("the propensity", taken.propensity);
}

}  // namespace rollcast::model
