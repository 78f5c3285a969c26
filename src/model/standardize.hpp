#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace rollcast::model {

/// Its square is still a number.
inline constexpr double kLargestFeature = 1e100;

/// A table of `rows` with each column shifted and scaled to a mean of 0 and a variance of 1, and a
/// column of ones after them. A constant column becomes 0.
inline std::vector<double> standardized(std::span<const double> table, std::size_t rows) {
  const std::size_t columns = table.size() / rows;
  const auto count = static_cast<double>(rows);
  std::vector<double> result(rows * (columns + 1), 1);
  for (std::size_t j = 0; j < columns; ++j) {
    // From the first row's, so that a constant column has no variance at all.
    const auto raw = [&](std::size_t row) { return table[row * columns + j] - table[j]; };
    double mean = 0;
    for (std::size_t row = 0; row < rows; ++row) mean += raw(row) / count;
    double variance = 0;
    for (std::size_t row = 0; row < rows; ++row)
      variance += (raw(row) - mean) * (raw(row) - mean) / count;
    const double scale = variance > 0 ? 1 / std::sqrt(variance) : 0;
    for (std::size_t row = 0; row < rows; ++row)
      result[row * (columns + 1) + j] = (raw(row) - mean) * scale;
  }
  return result;
}

}  // namespace rollcast::model
