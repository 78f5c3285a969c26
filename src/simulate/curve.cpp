#include "simulate/curve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "model/checks.hpp"

namespace rollcast {

std::vector<std::uint32_t> even_checkpoints(std::uint32_t rounds, std::uint32_t count) {
  constexpr std::uint32_t kMaxCheckpoints = 1U << 24;
  count = std::min(count, rounds);
  model::check_range("the number of checkpoints", count, 0, kMaxCheckpoints);
  std::vector<std::uint32_t> checkpoints(count);
  for (std::uint64_t i = 0; i < count; ++i)
    checkpoints[i] = static_cast<std::uint32_t>(rounds * (i + 1) / count);
  return checkpoints;
}

namespace simulate {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

Summary spread_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1) / count) : kUnknown};
}

Summary summarize(std::vector<double> values, std::span<const double> levels) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {kUnknown, kUnknown, std::vector(levels.size(), kUnknown)};
  const auto count = static_cast<double>(values.size());
  Summary summary = spread_of(values);
  for (const double level : levels) {
    const double place = level * (count - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::ranges::nth_element(values, below);
    const double above =
        below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    summary.quantiles.push_back(*below + (place - std::floor(place)) * (above - *below));
  }
  return summary;
}

std::vector<std::uint32_t> checked_checkpoints(std::vector<std::uint32_t> given, std::uint32_t last,
                                               std::span<const double> levels) {
  for (const double level : levels) model::check_chance("a quantile's level", level);
  std::uint32_t before = 0;
  for (const std::uint32_t next : given) {
    model::check_range("the next checkpoint", next, std::exchange(before, next) + 1, last);
  }
  if (before < last) given.push_back(last);
  return given;
}

}  // namespace simulate
}  // namespace rollcast
