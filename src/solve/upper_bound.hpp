#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solve/decision_graph.hpp"
#include "solve/policy_iteration.hpp"

namespace rollcast::exact {

struct UpperBound {
  /// [state], how far the optimal value may lie above the plan's. Empty if nothing was proved.
  std::vector<double> gaps;
  /// Set if the cause is a loop whose rewards cancel: a state that can reach it.
  std::optional<std::uint32_t> balanced_state;
};

/// Proves how nearly optimal `plan` is, in a graph with no free loop. It stops once every gap is
/// about `negligible`, relative to the state's own value above 1.
[[nodiscard]] UpperBound bound_from_above(const DecisionGraph& graph, const Plan& plan,
                                          double negligible);

}  // namespace rollcast::exact
