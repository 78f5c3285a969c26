#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/curve.hpp>

namespace rollcast::simulate {

/// The mean and its standard error.
[[nodiscard]] Summary spread_of(std::span<const double> values);

/// Of those `values` that are not NaN, with a quantile at each of `levels`.
[[nodiscard]] Summary summarize(std::vector<double> values, std::span<const double> levels);

/// `given`, which must rise, and then `last`. Also checks the levels of the quantiles.
[[nodiscard]] std::vector<std::uint32_t> checked_checkpoints(std::vector<std::uint32_t> given,
                                                             std::uint32_t last,
                                                             std::span<const double> levels);

}  // namespace rollcast::simulate
