#pragma once

#include <cstdint>
#include <optional>

#include "solve/decision_graph.hpp"
#include "solve/policy_iteration.hpp"

namespace rollcast::exact {

struct UpperBound {
  /// How far the optimal values may lie above the plan's. Infinite if nothing could be proved.
  double gap = 0;
  /// Set if the cause is a loop whose rewards cancel: a state that can reach it.
  std::optional<std::uint32_t> balanced_state;
};

/// Proves how nearly optimal `plan` is, in a graph with no free loop. A state whose value is within
/// `negligible`, relative above 1, of the best that any ending pays needs no further proof.
[[nodiscard]] UpperBound bound_from_above(const DecisionGraph& graph, const Plan& plan,
                                          double negligible);

}  // namespace rollcast::exact
