#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <rollcast/core/philox.hpp>

#include "cpu/simd_lanes.hpp"

// Processors multiply only the even words of a vector into 64 bits. So Philox runs on the even
// and the odd lanes apart, each word in the low half of 64 bits, with no shuffle between rounds.
namespace rollcast::cpu::ROLLCAST_ISA {

/// Enough independent multiplications to hide their latency, within the registers that there are.
inline constexpr std::size_t kSpreadVectors = HWY_TARGET <= HWY_AVX3 ? kWordVectors : 1;

/// The words of that many vectors: for each, its even lanes, then its odd ones. The high halves
/// hold rubbish.
struct Spread {
  std::array<Vector<std::uint64_t>, 2 * kSpreadVectors> part;

  Spread() = default;
  HWY_INLINE explicit Spread(std::uint32_t word) {
    const auto words = hn::BitCast(Tag<std::uint64_t>{}, hn::Set(Tag<std::uint32_t>{}, word));
    unrolled<2 * kSpreadVectors>([&](std::size_t i) { part[i] = words; });
  }

  HWY_INLINE void set(std::size_t i, const Vector<std::uint32_t>& words) {
    part[2 * i] = hn::BitCast(Tag<std::uint64_t>{}, words);
    part[2 * i + 1] = hn::ShiftRight<32>(part[2 * i]);
  }

  [[nodiscard]] HWY_INLINE Vector<std::uint32_t> get(std::size_t i) const {
    const Tag<std::uint32_t> tag;
    return hn::OddEven(hn::BitCast(tag, hn::ShiftLeft<32>(part[2 * i + 1])),
                       hn::BitCast(tag, part[2 * i]));
  }
};

HWY_INLINE Spread operator^(const Spread& a, const Spread& b) {
  Spread mixed;
  unrolled<2 * kSpreadVectors>([&](std::size_t i) { mixed.part[i] = a.part[i] ^ b.part[i]; });
  return mixed;
}

HWY_INLINE core::Product<Spread> multiply_wide(const Spread& a, std::uint32_t b) {
  const Tag<std::uint32_t> tag;
  core::Product<Spread> product;
  unrolled<2 * kSpreadVectors>([&](std::size_t i) {
    product.low.part[i] = hn::MulEven(hn::BitCast(tag, a.part[i]), hn::Set(tag, b));
    product.high.part[i] = hn::ShiftRight<32>(product.low.part[i]);
  });
  return product;
}

HWY_INLINE core::Quad<Words> philox(const core::PhiloxKey& key, const core::Quad<Words>& counter) {
  core::Quad<Words> block;
  for (std::size_t first = 0; first < kWordVectors; first += kSpreadVectors) {
    core::Quad<Spread> spread;
    unrolled<4 * kSpreadVectors>([&](std::size_t i) {
      spread.word[i % 4].set(i / 4, counter.word[i % 4].part[first + i / 4]);
    });
    spread = core::philox(key, spread);
    unrolled<4 * kSpreadVectors>([&](std::size_t i) {
      block.word[i % 4].part[first + i / 4] = spread.word[i % 4].get(i / 4);
    });
  }
  return block;
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
