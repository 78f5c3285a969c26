#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solve/chain_values.hpp"
#include "solve/decision_graph.hpp"

namespace rollcast::exact {

/// A policy that is sure to end, and its values.
struct Plan : ChainValues {
  std::vector<std::uint32_t> policy;  ///< [state], a choice.
  /// Set if an improvement on the policy never ends: a state from which it gains without limit.
  std::optional<std::uint32_t> unbounded_state;
};

/// Policy iteration for the most total reward, in a graph where every state can be sure to end.
/// It ignores gains below the rounding of a state's value, and below `least_gain`. If that is 0,
/// it stands for the rounding of the largest value, or of 1 if that is less.
[[nodiscard]] Plan maximize(const DecisionGraph& graph, double least_gain = 0);

/// The same, from a given policy that is sure to end.
[[nodiscard]] Plan maximize_from(const DecisionGraph& graph, std::vector<std::uint32_t> policy,
                                 double least_gain);

}  // namespace rollcast::exact
