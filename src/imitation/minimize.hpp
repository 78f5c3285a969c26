#pragma once

#include <functional>
#include <span>
#include <vector>

namespace rollcast::imitation {

/// Returns its value at `x`, and overwrites `gradient`.
using SmoothFunction = std::function<double(std::span<const double> x, std::span<double> gradient)>;

/// The minimum of a strongly convex function of `size` numbers, by L-BFGS from 0. Its sums have a
/// fixed order, so unlike a library's it is the same on every processor.
[[nodiscard]] std::vector<double> minimize(std::size_t size, const SmoothFunction& function);

}  // namespace rollcast::imitation
