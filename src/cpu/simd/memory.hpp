#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <hwy/cache_control.h>

#include <rollcast/core/lanes.hpp>

#include "cpu/simd/lanes.hpp"

// Table reads and record writes for the SIMD lane type. Tables have fewer than 2^32 words.
namespace rollcast::cpu::ROLLCAST_ISA {

HWY_INLINE Words gather(const std::uint32_t* table, const Words& index, std::uint32_t stride = 1) {
  const Spilled at(index * Words(stride));
  return core::LaneTraits<Words>::generate(
      [&](std::uint32_t lane) { return table[at.word[lane]]; });
}

/// Processors keep about twice as many prefetches under way as loads.
HWY_INLINE void prefetch(const std::uint32_t* table, const Words& index, std::uint32_t stride) {
  for_each_lane(index * Words(stride), [=](std::uint32_t /*lane*/, std::uint32_t first) {
    asm volatile("");  // Or GCC takes this function for one without effect.
    hwy::Prefetch(table + first);
  });
}

/// A vector whose block b is the four words of lane `lanes[4 * b]`.
template <class D>
HWY_INLINE hn::Vec<D> load_quads(D tag, const std::uint32_t* table, const std::uint32_t* lanes) {
  if constexpr (hn::MaxLanes(D{}) == 4) {
    return hn::LoadU(tag, table + *lanes);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_quads(half, table, lanes + hn::MaxLanes(half)),
                       load_quads(half, table, lanes));
  }
}

using FourVectors = std::array<Vector<std::uint32_t>, 4>;

/// Within each block of four words, swaps the rows and the columns.
HWY_INLINE FourVectors transposed(const FourVectors& rows) {
  const Tag<std::uint32_t> tag;
  const Tag<std::uint64_t> pairs;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[0], rows[1]));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[0], rows[1]));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[2], rows[3]));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[2], rows[3]));
  return {hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low)),
          hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low)),
          hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high)),
          hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high))};
}

/// One load for each lane and a transposition: far cheaper than four gather instructions.
HWY_INLINE core::Quad<Words> gather_quad(const std::uint32_t* table, const Words& index,
                                         std::uint32_t stride) {
  const Tag<std::uint32_t> tag;
  const Spilled at(index * Words(stride));
  core::Quad<Words> read;
  unrolled<kWordVectors>([&](std::size_t i) {
    const std::uint32_t* lanes = at.word.data() + i * kPerVector<std::uint32_t>;
    const auto own =
        transposed({load_quads(tag, table, lanes), load_quads(tag, table, lanes + 1),
                    load_quads(tag, table, lanes + 2), load_quads(tag, table, lanes + 3)});
    unrolled<4>([&](std::size_t word) { read.word[word].part[i] = own[word]; });
  });
  return read;
}

HWY_INLINE void scatter(std::uint32_t* table, const Words& index, const Words& words) {
  const Spilled each(words);
  for_each_lane(index, [&](std::uint32_t lane, std::uint32_t at) { table[at] = each.word[lane]; });
}

HWY_INLINE void store_if(const Masks& masks, std::uint32_t* to, const Words& words) {
#if HWY_TARGET <= HWY_AVX3
  unrolled<kWordVectors>([&](std::size_t i) {
    hn::BlendedStore(words.part[i], masks.part[i], Tag<std::uint32_t>{},
                     to + i * kPerVector<std::uint32_t>);
  });
#else
  store(to, select(masks, words, core::read<Words>(to)));
#endif
}

/// Vector `i` of `words`, once each is cut to a `Narrow`.
template <class Narrow>
HWY_INLINE Vector<Narrow> narrowed(const Words& words, std::size_t i) {
  if constexpr (sizeof(Narrow) == 4) {
    return hn::BitCast(Tag<Narrow>{}, words.part[i]);
#if HWY_TARGET == HWY_AVX2
  } else if constexpr (sizeof(Narrow) == 1) {
    // The words fit, so saturating them is a third of the work of cutting them.
    const auto pair = [&](std::size_t j) {
      return _mm256_packus_epi32(words.part[4 * i + j].raw, words.part[4 * i + j + 1].raw);
    };
    return {_mm256_permutevar8x32_epi32(_mm256_packus_epi16(pair(0), pair(2)),
                                        _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
#endif
  } else {
    using Wider = hwy::MakeWide<Narrow>;
    const Tag<Narrow> tag;
    return hn::ConcatEven(tag, hn::BitCast(tag, narrowed<Wider>(words, 2 * i + 1)),
                          hn::BitCast(tag, narrowed<Wider>(words, 2 * i)));
  }
}

template <class Narrow>
HWY_INLINE void store_as(Narrow* to, const Words& words) {
  if constexpr (kLanes >= kPerVector<Narrow>) {
    unrolled<kLanes / kPerVector<Narrow>>([&](std::size_t i) {
      hn::StoreU(narrowed<Narrow>(words, i), Tag<Narrow>{}, to + i * kPerVector<Narrow>);
    });
  } else {
    const hn::Rebind<Narrow, Tag<std::uint32_t>> tag;
    unrolled<kWordVectors>([&](std::size_t i) {
      hn::StoreU(hn::TruncateTo(tag, words.part[i]), tag, to + i * kPerVector<std::uint32_t>);
    });
  }
}

/// Whole cache lines go straight to memory, which saves reading them first.
HWY_INLINE void stream(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) {
  constexpr std::size_t kLine = 64;
  const Tag<std::uint8_t> tag;
  const std::size_t head = std::min(-reinterpret_cast<std::uintptr_t>(to) % kLine, bytes);
  const std::size_t tail = head + (bytes - head) / kLine * kLine;
  if (head > 0) std::memcpy(to, from, head);
  for (std::size_t i = head; i < tail; i += kPerVector<std::uint8_t>) {
    hn::Stream(hn::LoadU(tag, from + i), tag, to + i);
  }
  if (tail < bytes) std::memcpy(to + tail, from + tail, bytes - tail);
}

/// Makes what `stream` wrote visible to other threads.
HWY_INLINE void finish_streams() { hwy::FlushStream(); }

}  // namespace rollcast::cpu::ROLLCAST_ISA
