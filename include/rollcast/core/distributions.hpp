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

/// Two independent standard normal draws (Box and Muller). They reach 6.7 deviations, and leave
/// the lowest byte of `angle_word` unread.
template <class W>
ROLLCAST_INLINE Pair<Float<W>> normal_pair(const W& radius_word, const W& angle_word) {
  const Float<W> radius = square_root(-2.0F * log_of(unit_from(radius_word)));
  // Half a turn from the top 23 bits, and the next one for the other half.
  const Float<W> angle = float_of((angle_word & W(~0x1FFU)) | W(0x100U)) * 0x1p-32F;
  const W other_half = (angle_word << 23U) & W(1U << 31);
  return {radius * sin_pi(angle), float_with_bits(bits_of(radius * cos_pi(angle)) ^ other_half)};
}

template <class W>
ROLLCAST_INLINE Float<W> normal_from(const W& radius_word, const W& angle_word) {
  return normal_pair(radius_word, angle_word).first;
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

}  // namespace rollcast::core
