#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>

namespace rollcast::model {

/// How far from 1 the sum of a distribution may be.
inline constexpr double kSumTolerance = 1e-5;

[[noreturn]] void refuse_probability(std::string_view place, double probability);
[[noreturn]] void refuse_sum(std::string_view place, double sum);

/// `place()` names the distribution. It is called only to report an error.
template <class Place>
void check_probability(double probability, const Place& place) {
  const bool valid = probability >= 0 && probability <= 1 + kSumTolerance;  // False for NaN.
  if (!valid) refuse_probability(place(), probability);
}

template <class Place>
void check_sum(double sum, const Place& place) {
  // The slack accepts a sum that is exactly at the limit in decimal, such as 3 x 0.33333.
  if (std::abs(sum - 1) > kSumTolerance * (1 + 1e-9)) refuse_sum(place(), sum);
}

/// Rescales `probabilities` to sum to 1, or refuses them if they are too far from it.
template <class Place>
void normalize(std::span<double> probabilities, const Place& place) {
  double sum = 0;
  for (const double probability : probabilities) sum += probability;
  check_sum(sum, place);
  for (double& probability : probabilities) probability /= sum;
}

}  // namespace rollcast::model
