#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/maths.hpp>

// Turns random words into draws, for any lane type.
namespace rollcast::core {

/// Uniform in (0, 1), in steps of 2^-23.
template <class W>
ROLLCAST_INLINE Float<W> uniform_from(const W& word) {
  return float_of((word >> 8U) | W(1U)) * 0x1p-24F;
}

/// True with probability `chance`, to within 2^-30. A chance of 0 or 1 is exact.
template <class W>
ROLLCAST_INLINE Mask<W> coin_from(const W& word, const Float<W>& chance) {
  return (word >> 2U) < whole_of(chance * 0x1p30F);
}

template <class F>
struct Pair {
  F first;
  F second;
};

/// Two independent standard normal draws (Box and Muller). They reach 6.7 deviations.
template <class W>
ROLLCAST_INLINE Pair<Float<W>> normal_pair(const W& radius_word, const W& angle_word) {
  const Float<W> radius = square_root(0.0F - 2.0F * log_of(unit_from(radius_word)));
  // Half a turn, and the lowest bit for the other half.
  const Float<W> angle = uniform_from(angle_word);
  const Float<W> sine = cos_pi(larger(angle - 0.5F, 0.5F - angle));
  return {radius * cos_pi(angle), radius * float_with_bits(bits_of(sine) ^ (angle_word << 31U))};
}

/// These two give the bits of four draws.
template <class W>
ROLLCAST_INLINE Quad<W> normals_from(const Quad<W>& words) {
  const auto low = normal_pair(words.word[0], words.word[1]);
  const auto high = normal_pair(words.word[2], words.word[3]);
  return {{bits_of(low.first), bits_of(low.second), bits_of(high.first), bits_of(high.second)}};
}

template <class W>
ROLLCAST_INLINE Quad<W> uniforms_from(const Quad<W>& words) {
  return {{bits_of(uniform_from(words.word[0])), bits_of(uniform_from(words.word[1])),
           bits_of(uniform_from(words.word[2])), bits_of(uniform_from(words.word[3]))}};
}

/// One trial for a Gamma draw of a shape of at least 1 (Marsaglia and Tsang, 2000). 0 is a failure.
template <class W>
ROLLCAST_INLINE Float<W> gamma_trial(const Float<W>& shape, const Float<W>& normal, const W& word) {
  using F = Float<W>;
  const F d = shape - 1.0F / 3;
  const F y = normal / square_root(9.0F * d);
  const F root = larger(1.0F + y, F(1e-10F));
  // The log of the chance to accept is 3d (log(1 + y) - y + y^2 / 2 - y^3 / 3). For a small y the
  // terms cancel, and a large d would multiply their rounding, so the series takes over.
  const F square = y * y;
  const F series = square * square * polynomial(y, -0.25F, 0.2F, -1.0F / 6, 1.0F / 7);
  const F direct = multiply_add(y, polynomial(y, -1, 0.5F, -1.0F / 3), log_of(root));
  const F log_chance = 3.0F * d * select(square < F(0.01F), series, direct);
  const F log_uniform = log_of(uniform_from(word));
  // A shape of 1 would fail most often, and is exponential.
  return select(shape == F(1.0F), 0.0F - log_uniform,
                select(log_uniform < log_chance, d * (root * root * root), F(0.0F)));
}

/// One trial for each of the two Gamma draws whose ratio is the odds x / (1 - x) of a Beta draw.
template <class W>
ROLLCAST_INLINE Pair<Float<W>> beta_trial(const Float<W>& alpha, const Float<W>& beta,
                                          const Quad<W>& words) {
  const auto normal = normal_pair(words.word[0], words.word[1]);
  return {gamma_trial(alpha, normal.first, words.word[2]),
          gamma_trial(beta, normal.second, words.word[3])};
}

}  // namespace rollcast::core
