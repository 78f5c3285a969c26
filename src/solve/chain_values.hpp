#pragma once

#include <algorithm>
#include <vector>

#include "solve/decision_graph.hpp"
#include "solve/wide.hpp"

namespace rollcast::exact {

struct ChainValues {
  std::vector<Wide> values;  ///< [state]
  double error = 0;          ///< Infinite if episodes last too long for float64 to prove any bound.
};

/// The expected total reward of a chain that is sure to end.
[[nodiscard]] ChainValues evaluate_chain(const DecisionGraph& chain);

/// Error bounds are sums, along episodes, of errors up to `largest` a step. Adding this much to
/// each leaves room to verify the sum in spite of its own rounding.
[[nodiscard]] inline double proof_margin(double largest) {
  return std::max(largest * 0x1p-16, 1e-290);
}

}  // namespace rollcast::exact
