#include "solve/chain_values.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "solve/linear_system.hpp"

namespace rollcast::exact {
namespace {

/// Enough to work down from the largest rewards to the smallest.
constexpr int kMaxRefinements = 32;
constexpr int kMaxSetbacks = 2;

/// Error bounds are sums, along episodes, of errors up to `largest` a step. Adding this much to
/// each leaves room to verify the sum in spite of its own rounding.
double proof_margin(double largest) {
  return std::max(std::min(largest, kOrdinaryNoise) * 0x1p-16, kLeastMargin);
}

/// Solves by iterative refinement. `residual_of(state, drift)` gives a state's residual, with the
/// noise that it may keep.
template <class ResidualOf>
std::vector<Wide> refine(const DecisionGraph& chain, LinearSystem& system,
                         const ResidualOf& residual_of) {
  std::vector<Wide> sums(chain.states());
  std::vector<double> residuals(chain.states());
  std::vector<double> allowed(chain.states());
  double least_excess = core::kUnbounded;
  for (int round = 0, setbacks = 0; round < kMaxRefinements; ++round) {
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      const Noisy residual = residual_of(state, chain.drift(state, sums));
      residuals[state] = residual.value;
      allowed[state] = residual.noise;
    }
    const double margin = proof_margin(std::ranges::max(allowed)) / 4;
    double excess = 0;
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      const double size = std::abs(residuals[state]);
      if (size > allowed[state] + margin) excess = std::max(excess, size);
    }
    if (excess == 0 || (excess >= least_excess && ++setbacks > kMaxSetbacks)) break;
    least_excess = std::min(least_excess, excess);
    // Anything larger is the noise of huge values, and would drown what is left to correct.
    for (double& residual : residuals) residual = std::abs(residual) > excess ? 0 : residual;
    const std::vector<double> corrections = system.solve(residuals);
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      sums[state] += corrections[state];
    }
  }
  return sums;
}

/// The error of `values` is the expected sum of their residuals along an episode. Any function that
/// falls by at least the residual at every step bounds that sum, so this finds one and checks it.
std::vector<double> bound_errors(const DecisionGraph& chain, LinearSystem& system,
                                 std::span<const Wide> values) {
  std::vector<double> residuals(chain.states());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    const Noisy residual = chain.advantage(state, values);
    residuals[state] = std::abs(residual.value) + residual.noise;
    if (!std::isfinite(residuals[state])) return {};
  }
  const double largest = std::ranges::max(residuals);
  if (largest == 0) return residuals;
  const double margin = proof_margin(largest);
  for (double& residual : residuals) residual += margin;

  const std::vector<Wide> sums = refine(chain, system, [&](std::uint32_t state, Noisy drift) {
    return Noisy{residuals[state] + drift.value + 3 * drift.noise,
                 residuals[state] / 16 + drift.noise};
  });
  double stretch = 0;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    const double fall = -chain.drift(state, sums).at_most();
    if (std::isnan(fall) || fall <= 0) return {};
    stretch = std::max(stretch, residuals[state] / fall);
  }
  std::vector<double> errors(chain.states());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    errors[state] = stretch * sums[state].high * (1 + 4 * core::kRoundoff);
  }
  return errors;
}

}  // namespace

double ChainValues::largest_size() const {
  double size = 0;
  for (const Wide& value : values) size = std::max(size, std::abs(value.high));
  return size;
}

ChainValues evaluate_chain(const DecisionGraph& chain) {
  LinearSystem system(chain);
  ChainValues result{.values = refine(chain, system, [&](std::uint32_t state, Noisy drift) {
                       return Noisy{chain[state].reward + drift.value, drift.noise};
                     })};
  result.errors = bound_errors(chain, system, result.values);
  return result;
}

}  // namespace rollcast::exact
