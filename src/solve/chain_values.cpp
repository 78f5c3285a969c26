#include "solve/chain_values.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "solve/linear_system.hpp"

namespace rollcast::exact {
namespace {

constexpr int kMaxRefinements = 16;

/// Error bounds are sums, along episodes, of errors up to `largest` a step. Adding this much to
/// each leaves room to verify the sum in spite of its own rounding.
double proof_margin(double largest) { return std::max(largest * 0x1p-16, kLeastMargin); }

/// The expected sum of `payments` along an episode, refined until the residuals are within
/// `enough` of their own rounding, or stop shrinking.
std::vector<Wide> expected_sum(const DecisionGraph& chain, LinearSystem& system,
                               std::span<const double> payments, double enough) {
  std::vector<Wide> sums(chain.states());
  std::vector<double> residuals(chain.states());
  double previous_excess = core::kUnbounded;
  for (int round = 0; round < kMaxRefinements; ++round) {
    double excess = 0;
    double most_noise = 0;
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      const Noisy drift = chain.drift(state, sums);
      residuals[state] = payments[state] + drift.value;
      excess = std::max(excess, std::abs(residuals[state]) - drift.noise);
      most_noise = std::max(most_noise, drift.noise);
    }
    if (excess <= enough + proof_margin(most_noise) || excess >= previous_excess) break;
    previous_excess = excess;
    const std::vector<double> corrections = system.solve(residuals);
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      sums[state] += corrections[state];
    }
  }
  return sums;
}

/// The error of `values` is the expected sum of their residuals along an episode. Any function that
/// falls by at least the residual at every step bounds that sum, so this finds one and checks it.
double bound_error(const DecisionGraph& chain, LinearSystem& system, std::span<const Wide> values) {
  std::vector<double> residuals(chain.states());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    const Noisy residual = chain.advantage(state, values);
    residuals[state] = std::abs(residual.value) + residual.noise;
    if (!std::isfinite(residuals[state])) return core::kUnbounded;
  }
  const double largest = std::ranges::max(residuals);
  if (largest == 0) return 0;
  const double margin = proof_margin(largest);
  for (double& residual : residuals) residual += margin;

  const std::vector<Wide> sums = expected_sum(chain, system, residuals, margin / 4);
  double stretch = 0;
  double largest_sum = 0;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    const double fall = -chain.drift(state, sums).at_most();
    if (std::isnan(fall) || fall <= 0) return core::kUnbounded;
    stretch = std::max(stretch, residuals[state] / fall);
    largest_sum = std::max(largest_sum, sums[state].high);
  }
  return stretch * largest_sum * (1 + 4 * core::kRoundoff);
}

}  // namespace

double ChainValues::largest_size() const {
  double size = 0;
  for (const Wide& value : values) size = std::max(size, std::abs(value.high));
  return size;
}

ChainValues evaluate_chain(const DecisionGraph& chain) {
  std::vector<double> rewards(chain.states());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    rewards[state] = chain[state].reward;
  }
  LinearSystem system(chain);
  ChainValues result{.values = expected_sum(chain, system, rewards, 0)};
  result.error = bound_error(chain, system, result.values);
  return result;
}

}  // namespace rollcast::exact
