#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/mdp.hpp>

namespace rollcast::model {

/// If every state has all actions or none, the (instance, step, state) number of one with all.
inline std::optional<std::uint32_t> typical_state(const Mdp& mdp) {
  if (mdp.data().info().complete) return 0;
  const core::ModelView model = mdp.view();
  std::optional<std::uint32_t> typical;
  for (std::uint32_t state = 0; state < model.instances * model.steps * model.states; ++state) {
    const std::size_t first = std::size_t{state} * model.actions;
    if (!model.has_actions(first)) continue;
    typical = state;
    for (std::uint32_t action = 0; action < model.actions; ++action) {
      if (!model.available(first + action)) return std::nullopt;
    }
  }
  return typical;
}

}  // namespace rollcast::model
