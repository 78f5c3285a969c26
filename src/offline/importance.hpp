#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "offline/sample.hpp"

// Estimates that reweight the logged returns.
namespace rollcast::offline {

/// [episode], the product of its first `steps` ratios.
[[nodiscard]] std::vector<double> weights_of(const Sample& sample,
                                             std::size_t steps = ~std::size_t{0});
/// [episode]
[[nodiscard]] std::vector<double> returns_of(const Sample& sample);

/// Fills in the four estimates by importance sampling.
void reweight(const Sample& sample, OffPolicyResult& result);

[[nodiscard]] double effective_size(std::span<const double> weights);

/// Why an interval from these weights cannot be trusted; empty if it can.
[[nodiscard]] std::string doubt_about(std::span<const double> weights);

}  // namespace rollcast::offline
