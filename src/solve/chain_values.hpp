#pragma once

#include <vector>

#include "solve/decision_graph.hpp"
#include "solve/wide.hpp"

namespace rollcast::exact {

/// The least slack that a proof leaves at each step: far below any tolerance, but clear of
/// underflow.
inline constexpr double kLeastMargin = 1e-280;

struct ChainValues {
  std::vector<Wide> values;  ///< [state]
  double error = 0;          ///< Infinite if episodes last too long for float64 to prove any bound.

  /// The greatest |value|.
  [[nodiscard]] double largest_size() const;
};

/// The expected total reward of a chain that is sure to end.
[[nodiscard]] ChainValues evaluate_chain(const DecisionGraph& chain);

}  // namespace rollcast::exact
