#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include <rollcast/core/distributions.hpp>
#include <rollcast/core/maths.hpp>

#include "support/chi_squared.hpp"

namespace rollcast::test {
namespace {

constexpr std::uint32_t kLastWord = 0xFFFFFFFF;

double normal_below(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

TEST(Maths, UnitIsAboveZeroAndNeverFalls) {
  EXPECT_EQ(core::unit_from(0U), 0x1p-33F);
  EXPECT_EQ(core::unit_from(kLastWord), 1);
  for (std::uint32_t word = 0xFFFF; word < kLastWord; word += 0x10000) {
    ASSERT_LE(core::unit_from(word), core::unit_from(word + 1)) << word;
    ASSERT_NEAR(core::unit_from(word) / ((word + 0.5) * 0x1p-32), 1, 0x1p-23) << word;
  }
}

TEST(Maths, LogIsRightToAFewLastPlaces) {
  EXPECT_EQ(core::log_of(1.0F), 0);
  const auto check = [](std::uint32_t first, std::uint32_t last, std::uint32_t stride) {
    for (std::uint32_t bits = first; bits <= last; bits += stride) {
      const auto x = core::bits_as<float>(bits);
      const double exact = std::log(double{x});
      ASSERT_NEAR(core::log_of(x), exact, 3e-7 * std::abs(exact)) << x;
    }
  };
  check(0x00800000, 0x7F7FFFFF, 10007);
  // Around 1, where the result is small.
  check(0x3F7FF000, 0x3F801000, 1);
}

TEST(Maths, SineAndCosineAreRightToAFewLastPlaces) {
  for (int i = -50000; i <= 50000; ++i) {
    const float x = static_cast<float>(i) / 100000;
    ASSERT_NEAR(core::sin_pi(x), std::sin(std::numbers::pi * x), 3e-7) << x;
    ASSERT_NEAR(core::cos_pi(x), std::cos(std::numbers::pi * x), 3e-7) << x;
  }
}

TEST(Maths, NormalIsFiniteAtTheExtremeWords) {
  EXPECT_NEAR(core::normal_from(0U, kLastWord / 2), 6.7637, 1e-4);
  EXPECT_NEAR(core::normal_from(0U, kLastWord / 2 + 1), -6.7637, 1e-4);
  EXPECT_EQ(core::normal_from(kLastWord, 0U), 0);
}

TEST(Maths, NormalFollowsTheBellCurve) {
  constexpr int kDraws = 1000000;
  constexpr int kBinsPerUnit = 4;
  constexpr int kLastBin = 15;
  std::mt19937 engine(1);
  std::map<int, double> seen;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kDraws; ++i) {
    const auto radius = static_cast<std::uint32_t>(engine());
    const double x = core::normal_from(radius, static_cast<std::uint32_t>(engine()));
    ++seen[std::clamp(static_cast<int>(std::floor(x * kBinsPerUnit)), -kLastBin - 1, kLastBin)];
    sum += x;
    squares += x * x;
  }
  std::map<int, double> expected;
  for (int bin = -kLastBin - 1; bin <= kLastBin; ++bin) {
    const double low = bin < -kLastBin ? 0 : normal_below(1.0 * bin / kBinsPerUnit);
    const double high = bin == kLastBin ? 1 : normal_below((bin + 1.0) / kBinsPerUnit);
    expected[bin] = kDraws * (high - low);
  }
  EXPECT_TRUE(follows(seen, expected));
  EXPECT_NEAR(sum / kDraws, 0, 4 / std::sqrt(kDraws));
  EXPECT_NEAR(squares / kDraws, 1, 4 * std::sqrt(2.0 / kDraws));
}

TEST(Maths, Float64LogAndExpAreRightToRounding) {
  for (int i = -7000; i <= 7000; ++i) {
    const double x = i * 0.0999;
    EXPECT_NEAR(core::exp_of(x) / std::exp(x), 1, 1e-15) << x;
    EXPECT_NEAR(core::log_of(std::exp(x)), x, 1e-15 * std::max(1.0, std::abs(x))) << x;
  }
  EXPECT_EQ(core::exp_of(-1e300), core::exp_of(-700.0));
}

}  // namespace
}  // namespace rollcast::test
