#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <rollcast/core/philox.hpp>

#include "cpu/simd_lanes.hpp"

// Processors multiply only the even words of a vector into 64 bits. So Philox runs on the even
// and the odd lanes apart, each word in the low half of 64 bits, with no shuffle between rounds.
namespace rollcast::cpu::ROLLCAST_ISA {

/// The lanes of a vector of words, even then odd. The high halves hold rubbish.
struct Spread {
  Vector<std::uint64_t> even;
  Vector<std::uint64_t> odd;

  Spread() = default;
  HWY_INLINE Spread(Vector<std::uint64_t> evens, Vector<std::uint64_t> odds)
      : even(evens), odd(odds) {}
  HWY_INLINE explicit Spread(std::uint32_t word)
      : even(hn::BitCast(Tag<std::uint64_t>{}, hn::Set(Tag<std::uint32_t>{}, word))), odd(even) {}
  HWY_INLINE explicit Spread(Vector<std::uint32_t> words)
      : even(hn::BitCast(Tag<std::uint64_t>{}, words)), odd(hn::ShiftRight<32>(even)) {}

  [[nodiscard]] HWY_INLINE Vector<std::uint32_t> words() const {
    const Tag<std::uint32_t> tag;
    return hn::OddEven(hn::BitCast(tag, hn::ShiftLeft<32>(odd)), hn::BitCast(tag, even));
  }
};

HWY_INLINE Spread operator^(const Spread& a, const Spread& b) {
  return {a.even ^ b.even, a.odd ^ b.odd};
}

HWY_INLINE core::Product<Spread> multiply_wide(const Spread& a, std::uint32_t b) {
  const Tag<std::uint32_t> tag;
  const Spread product{hn::MulEven(hn::BitCast(tag, a.even), hn::Set(tag, b)),
                       hn::MulEven(hn::BitCast(tag, a.odd), hn::Set(tag, b))};
  return {.high = {hn::ShiftRight<32>(product.even), hn::ShiftRight<32>(product.odd)},
          .low = product};
}

HWY_INLINE core::Quad<Words> philox(const core::PhiloxKey& key, const core::Quad<Words>& counter) {
  core::Quad<Words> block;
  for (std::size_t i = 0; i < kWordVectors; ++i) {
    core::Quad<Spread> spread;
    unrolled<4>([&](std::size_t word) { spread.word[word] = Spread(counter.word[word].part[i]); });
    spread = core::philox(key, spread);
    unrolled<4>([&](std::size_t word) { block.word[word].part[i] = spread.word[word].words(); });
  }
  return block;
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
