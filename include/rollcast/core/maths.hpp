#pragma once

#include <cmath>
#include <cstdint>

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
  return static_cast<float>(exponent) * 0.693147181F + z * series;
}

/// cos(pi * x) for x from 0 to 1, as the Taylor series of a sine.
ROLLCAST_INLINE float cos_pi(float x) {
  const float a = (0.5F - x) * 3.14159265F;
  const float w = a * a;
  const float tail = -1.0F / 5040 + w * (1.0F / 362880 + w * (-1.0F / 39916800));
  return a * (1 + w * (-1.0F / 6 + w * (1.0F / 120 + w * tail)));
}

/// A standard normal draw from two random words (Box and Muller). It reaches 6.7 deviations.
ROLLCAST_INLINE float normal_from(std::uint32_t radius_word, std::uint32_t angle_word) {
  return sqrtf(0 - 2 * log_of(unit_from(radius_word))) * cos_pi(unit_from(angle_word));
}

}  // namespace rollcast::core
