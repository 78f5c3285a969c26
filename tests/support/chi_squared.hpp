#pragma once

#include <cmath>
#include <map>

#include <gtest/gtest.h>

namespace rollcast::test {

/// Pearson's test of `seen` against `expected` counts, at a level of about 1e-4 on either side.
template <class Key>
testing::AssertionResult follows(const std::map<Key, double>& seen,
                                 const std::map<Key, double>& expected) {
  for (const auto& [key, count] : seen) {
    if (!expected.contains(key)) return testing::AssertionFailure() << "an impossible outcome";
  }
  double statistic = 0;
  for (const auto& [key, count] : expected) {
    const double difference = (seen.contains(key) ? seen.at(key) : 0) - count;
    statistic += difference * difference / count;
  }
  // Wilson and Hilferty: the cube root of a chi-squared variable is close to normal.
  const double freedom = static_cast<double>(expected.size()) - 1;
  const double variance = 2 / (9 * freedom);
  const double z = (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
  if (std::abs(z) < 3.7) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "chi-squared is " << statistic << " on " << freedom;
}

}  // namespace rollcast::test
