#pragma once

#include <vector>

#include "solve/decision_graph.hpp"
#include "solve/wide.hpp"

namespace rollcast::exact {

/// The least slack that a proof leaves at each step: far below any tolerance, but clear of
/// underflow.
inline constexpr double kLeastMargin = 1e-280;

/// About the rounding in one step among values of 1. Slack that all states share is scaled by no
/// more than this, so that a huge value in one place costs the others no accuracy.
inline constexpr double kOrdinaryNoise = 0x1p-48;

struct ChainValues {
  std::vector<Wide> values;  ///< [state]
  /// [state], or empty if episodes last too long for float64 to prove any bound.
  std::vector<double> errors;

  [[nodiscard]] bool proved() const { return !errors.empty(); }

  /// The greatest |value|.
  [[nodiscard]] double largest_size() const;
};

/// The expected total reward of a chain that is sure to end.
[[nodiscard]] ChainValues evaluate_chain(const DecisionGraph& chain);

}  // namespace rollcast::exact
