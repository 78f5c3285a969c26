#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>

// Maths libraries differ in their last bits, so the core has its own. These use only operations
// that round the same everywhere, and no branches, so that loops over them vectorise.
namespace rollcast::core {

/// A random word as a number in (0, 1], resolved to 2^-32 near 0.
ROLLCAST_INLINE float unit_from(std::uint32_t word) {
  // Converting in two halves needs only signed conversions, which every instruction set has.
  const auto high = static_cast<float>(static_cast<std::int32_t>(word >> 16));
  const auto low = static_cast<float>(static_cast<std::int32_t>(word & 0xFFFFU));
  return high * 0x1p-16F + (low + 0.5F) * 0x1p-32F;
}

/// The natural logarithm of a positive, normal number.
ROLLCAST_INLINE float log_of(float x) {
  // x = 2^exponent * m with m in [sqrt(1/2), sqrt(2)), and log(m) = 2 artanh((m - 1) / (m + 1)).
  constexpr std::int32_t kSqrtHalf = 0x3F3504F3;
  const auto bits = bits_as<std::int32_t>(x);
  const std::int32_t exponent = (bits - kSqrtHalf) >> 23;
  const auto m = bits_as<float>(bits - exponent * (1 << 23));
  const float z = (m - 1) / (m + 1);
  const float w = z * z;
  const float series = 2 + w * (2.0F / 3 + w * (2.0F / 5 + w * (2.0F / 7 + w * (2.0F / 9))));
  return static_cast<float>(exponent) * std::numbers::ln2_v<float> + z * series;
}

/// The same in float64.
ROLLCAST_INLINE double log_of(double x) {
  constexpr std::int64_t kSqrtHalf = 0x3FE6A09E667F3BCD;
  const auto bits = bits_as<std::int64_t>(x);
  const std::int64_t exponent = (bits - kSqrtHalf) >> 52;
  const auto m = bits_as<double>(bits - exponent * (std::int64_t{1} << 52));
  const double z = (m - 1) / (m + 1);
  double series = 0;
  ROLLCAST_UNROLL
  for (int power = 21; power > 0; power -= 2) series = series * (z * z) + 2.0 / power;
  return static_cast<double>(exponent) * std::numbers::ln2 + z * series;
}

/// e^x for x up to 700. Below -700 it stays at e^-700.
ROLLCAST_INLINE double exp_of(double x) {
  // x = n log 2 + r with |r| <= log(2) / 2. Adding kRounder leaves n in the low bits.
  constexpr double kRounder = 0x1.8p52;
  constexpr double kLn2High = 0x1.62E42FEEp-1;
  constexpr double kLn2Low = 0x1.A39EF35793C76p-33;
  x = x < -700 ? -700 : x;
  const double shifted = x * std::numbers::log2e + kRounder;
  const double n = shifted - kRounder;
  const double r = x - n * kLn2High - n * kLn2Low;
  double series = 1;
  ROLLCAST_UNROLL
  for (int power = 13; power > 0; --power) series = 1 + series * (r * (1.0 / power));
  return series * bits_as<double>((bits_as<std::uint64_t>(shifted) + 1023) << 52);
}

/// cos(pi * x) for x from 0 to 1, as the Taylor series of a sine.
ROLLCAST_INLINE float cos_pi(float x) {
  const float a = (0.5F - x) * std::numbers::pi_v<float>;
  const float w = a * a;
  const float tail = -1.0F / 5040 + w * (1.0F / 362880 + w * (-1.0F / 39916800));
  return a * (1 + w * (-1.0F / 6 + w * (1.0F / 120 + w * tail)));
}

/// A standard normal draw from two random words (Box and Muller). It reaches 6.7 deviations.
ROLLCAST_INLINE float normal_from(std::uint32_t radius_word, std::uint32_t angle_word) {
  return sqrtf(0 - 2 * log_of(unit_from(radius_word))) * cos_pi(unit_from(angle_word));
}

}  // namespace rollcast::core
