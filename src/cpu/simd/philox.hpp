#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <rollcast/core/philox.hpp>

#include "cpu/simd/lanes.hpp"

// Processors multiply only the even words of a vector into 64 bits. One shuffle collects the high
// halves of the even and the odd products, but swaps the middle two of every four lanes. A round's
// high halves meet the low halves of the round before, so the swaps can wait until the end.
namespace rollcast::cpu::ROLLCAST_ISA {

/// Enough independent multiplications to hide their latency, within the registers that there are.
inline constexpr std::size_t kPhiloxVectors = std::min<std::size_t>(kWordVectors, 2);

/// Words that are in the order of their lanes after every second round.
struct Swapping {
  std::array<Vector<std::uint32_t>, kPhiloxVectors> part;

  Swapping() = default;
  HWY_INLINE explicit Swapping(std::uint32_t word) {
    unrolled<kPhiloxVectors>([&](std::size_t i) { part[i] = hn::Set(Tag<std::uint32_t>{}, word); });
  }
};

/// In each block of four words: two of `a`, then two of `b`, at the places that `kPlaces` lists.
template <int kPlaces>
HWY_INLINE Vector<std::uint32_t> shuffled(const auto& a, const auto& b) {
  const auto floats = [](const auto& vector) { return hn::BitCast(Tag<float>{}, vector).raw; };
#if HWY_TARGET <= HWY_AVX3
  const Vector<float> chosen{_mm512_shuffle_ps(floats(a), floats(b), kPlaces)};
#else
  const Vector<float> chosen{_mm256_shuffle_ps(floats(a), floats(b), kPlaces)};
#endif
  return hn::BitCast(Tag<std::uint32_t>{}, chosen);
}

HWY_INLINE Swapping operator^(const Swapping& a, const Swapping& b) {
  Swapping mixed;
  unrolled<kPhiloxVectors>([&](std::size_t i) { mixed.part[i] = a.part[i] ^ b.part[i]; });
  return mixed;
}

HWY_INLINE core::Product<Swapping> multiply_wide(const Swapping& a, std::uint32_t b) {
  const auto factor = hn::Set(Tag<std::uint32_t>{}, b);
  core::Product<Swapping> product;
  unrolled<kPhiloxVectors>([&](std::size_t i) {
    product.low.part[i] = a.part[i] * factor;
    product.high.part[i] = shuffled<_MM_SHUFFLE(3, 1, 3, 1)>(
        hn::MulEven(a.part[i], factor), hn::MulEven(hn::Shuffle2301(a.part[i]), factor));
  });
  return product;
}

HWY_INLINE core::Quad<Words> philox(const core::PhiloxKey& key, const core::Quad<Words>& counter) {
  static_assert(core::kPhiloxRounds % 2 == 0);
  const auto swapped_if_low = [](std::size_t word, const Vector<std::uint32_t>& lanes) {
    return word % 2 == 0 ? lanes : shuffled<_MM_SHUFFLE(3, 1, 2, 0)>(lanes, lanes);
  };
  core::Quad<Words> block;
  ROLLCAST_UNROLL
  for (std::size_t first = 0; first < kWordVectors; first += kPhiloxVectors) {
    core::Quad<Swapping> words;
    unrolled<4 * kPhiloxVectors>([&](std::size_t i) {
      words.word[i % 4].part[i / 4] = swapped_if_low(i, counter.word[i % 4].part[first + i / 4]);
    });
    words = core::philox(key, words);
    unrolled<4 * kPhiloxVectors>([&](std::size_t i) {
      block.word[i % 4].part[first + i / 4] = swapped_if_low(i, words.word[i % 4].part[i / 4]);
    });
  }
  return block;
}

[[gnu::noinline]] inline core::Quad<Words> philox_apart(const core::PhiloxKey& key,
                                                        const core::Quad<Words>& counter) {
  return philox(key, counter);
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
