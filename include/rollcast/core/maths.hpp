#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>

// Maths libraries differ in their last bits, so the core has its own. These use only operations
// that round the same everywhere, and no branches, so that loops over them vectorise.
namespace rollcast::core {

/// Beyond any score or mean, and still far from overflow.
inline constexpr float kHuge = 1e37F;

/// The coefficients go from the constant up.
template <class F, class... Higher>
ROLLCAST_INLINE F polynomial(const F& x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return F(constant);
  } else {
    return multiply_add(polynomial(x, higher...), x, F(constant));
  }
}

/// A random word as a number in (0, 1], resolved to 2^-32 near 0.
template <class W>
ROLLCAST_INLINE Float<W> unit_from(const W& word) {
  using F = Float<W>;
  const F low = polynomial(float_of(word & W(0xFFFFU)), 0x1p-33F, 0x1p-32F);
  return multiply_add(float_of(word >> 16U), F(0x1p-16F), low);
}

/// e^x in float32, for x up to 88. Below -87 it stays at e^-87.
template <class F>
ROLLCAST_INLINE F exp_of(const F& power) {
  // x = n log 2 + r with |r| <= log(2) / 2. Adding kRounder leaves n in the low bits.
  constexpr float kRounder = 0x1.8p23F;
  // NOLINTNEXTLINE(modernize-use-std-numbers): cut short, so that n times it is exact.
  constexpr float kLn2High = 0x1.62E4p-1F;
  constexpr float kLn2Low = 0x1.7F7D1Cp-20F;
  const F x = larger(power, F(-87.0F));
  const F shifted = x * std::numbers::log2e_v<float> + kRounder;
  const F n = shifted - kRounder;
  const F r = x - n * kLn2High - n * kLn2Low;
  const F series =
      polynomial(r, 1, 1.0F, 0.5F, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720, 1.0F / 5040);
  using W = decltype(bits_of(x));
  return series * float_with_bits((bits_of(shifted) + W(127U)) << 23U);
}

/// The natural logarithm of a positive, normal float32.
template <class F>
ROLLCAST_INLINE F log_of(const F& x) {
  // x = 2^n (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)). The coefficients are a minimax fit.
  using W = decltype(bits_of(x));
  constexpr std::uint32_t kSqrtHalf = 0x3F3504F3;
  const W shifted_n = (bits_of(x) - W(kSqrtHalf)) & W(0xFF800000U);
  const F f = float_with_bits(bits_of(x) - shifted_n) - 1.0F;
  const F rest = polynomial(f, -0.499999911F, 0.333339512F, -0.250017554F, 0.199620679F,
                            -0.165704951F, 0.149180025F, -0.14307642F, 0.0873491168F);
  return multiply_add(float_of(shifted_n), F(std::numbers::ln2_v<float> * 0x1p-23F),
                      multiply_add(rest, f * f, f));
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

/// e^x in float64, for x up to 700. Below -700 it stays at e^-700.
ROLLCAST_INLINE double exp_of(double x) {
  // x = n log 2 + r with |r| <= log(2) / 2. Adding kRounder leaves n in the low bits.
  constexpr double kRounder = 0x1.8p52;
  // NOLINTNEXTLINE(modernize-use-std-numbers): cut short, so that n times it is exact.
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

/// sin(pi x) and cos(pi x) for x from -1/2 to 1/2, as minimax fits.
template <class F>
ROLLCAST_INLINE F sin_pi(const F& x) {
  return x * polynomial(x * x, std::numbers::pi_v<float>, -5.16770983F, 2.55006981F, -0.598242044F,
                        0.0775602534F);
}

template <class F>
ROLLCAST_INLINE F cos_pi(const F& x) {
  return polynomial(x * x, 1, -4.93479538F, 4.05845118F, -1.33209372F, 0.220080167F);
}

/// sin(x - `half_turns` x pi) in float64, to within 4e-16 for |x| up to 10^6.
ROLLCAST_INLINE double shifted_sine(double x, double half_turns) {
  // Adding kRounder leaves the nearest whole number in the low bits.
  constexpr double kRounder = 0x1.8p52;
  // NOLINTNEXTLINE(modernize-use-std-numbers): cut short, so that n times it is exact.
  constexpr double kPiHigh = 0x1.921FB544p1;
  constexpr double kPiLow = 0x1.0B4611A626331p-33;
  const double shifted = (x * std::numbers::inv_pi - half_turns) + kRounder;
  const double n = (shifted - kRounder) + half_turns;
  const double r = (x - n * kPiHigh) - n * kPiLow;
  // Taylor's series, in two halves that do not wait for each other.
  const double s = r * r;
  const double q = s * s;
  const double odd =
      -1.0 / 6 +
      q * (-1.0 / 5040 +
           q * (-1.0 / 39916800 + q * (-1.0 / 1307674368000 + q * (-1.0 / 121645100408832000.0))));
  const double even =
      1.0 / 120 +
      q * (1.0 / 362880 + q * (1.0 / 6227020800 +
                               q * (1.0 / 355687428096000 + q * (1.0 / 51090942171709440000.0))));
  const double sine = r + r * s * (odd + s * even);
  return bits_as<double>(bits_as<std::uint64_t>(sine) ^ bits_as<std::uint64_t>(shifted) << 63);
}

ROLLCAST_INLINE double sin_of(double x) { return shifted_sine(x, 0); }
ROLLCAST_INLINE double cos_of(double x) { return shifted_sine(x, -0.5); }

}  // namespace rollcast::core
