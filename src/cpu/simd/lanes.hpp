#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <hwy/highway.h>

#include <rollcast/core/lanes.hpp>

// The SIMD lane type of the core, and its arithmetic. It is several vectors wide, so that their
// chains of dependent instructions overlap.
namespace rollcast::cpu::ROLLCAST_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
inline constexpr std::size_t kPerVector = sizeof(Vector<T>) / sizeof(T);
inline constexpr std::size_t kWordVectors = ROLLCAST_VECTORS;
inline constexpr std::uint32_t kLanes = kWordVectors * kPerVector<std::uint32_t>;

/// Calls `visit(i)` for each i below `kCount`, unrolled.
template <std::size_t kCount, class Visit>
HWY_INLINE void unrolled(const Visit& visit) {
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    (visit(kIndex), ...);
  }(std::make_index_sequence<kCount>{});
}

template <class T>
struct Lanes {
  static constexpr std::size_t kVectors = kLanes / kPerVector<T>;
  std::array<Vector<T>, kVectors> part;

  Lanes() = default;
  HWY_INLINE explicit Lanes(T value) {
    unrolled<kVectors>([&](std::size_t i) { part[i] = hn::Set(Tag<T>{}, value); });
  }

  /// Vector i gets `make(i)`.
  template <class Make>
  HWY_INLINE static Lanes of(const Make& make) {
    Lanes lanes;
    unrolled<kVectors>([&](std::size_t i) { lanes.part[i] = make(i); });
    return lanes;
  }
};

using Words = Lanes<std::uint32_t>;
using Floats = Lanes<float>;
using Reals = Lanes<double>;

struct Masks {
  std::array<hn::Mask<Tag<std::uint32_t>>, kWordVectors> part;

  template <class Make>
  HWY_INLINE static Masks of(const Make& make) {
    Masks masks;
    unrolled<kWordVectors>([&](std::size_t i) { masks.part[i] = make(i); });
    return masks;
  }
};

template <class T>
HWY_INLINE Lanes<T> operator+(const Lanes<T>& a, const Lanes<T>& b) {
  return Lanes<T>::of([&](std::size_t i) { return a.part[i] + b.part[i]; });
}

template <class T>
HWY_INLINE Lanes<T> operator-(const Lanes<T>& a, const Lanes<T>& b) {
  return Lanes<T>::of([&](std::size_t i) { return a.part[i] - b.part[i]; });
}

template <class T>
HWY_INLINE Lanes<T> operator*(const Lanes<T>& a, const Lanes<T>& b) {
  return Lanes<T>::of([&](std::size_t i) { return a.part[i] * b.part[i]; });
}

HWY_INLINE Words operator&(const Words& a, const Words& b) {
  return Words::of([&](std::size_t i) { return a.part[i] & b.part[i]; });
}

HWY_INLINE Words operator|(const Words& a, const Words& b) {
  return Words::of([&](std::size_t i) { return a.part[i] | b.part[i]; });
}

HWY_INLINE Words operator^(const Words& a, const Words& b) {
  return Words::of([&](std::size_t i) { return a.part[i] ^ b.part[i]; });
}

HWY_INLINE Words operator<<(const Words& a, std::uint32_t bits) {
  return Words::of(
      [&](std::size_t i) { return hn::ShiftLeftSame(a.part[i], static_cast<int>(bits)); });
}

HWY_INLINE Words operator>>(const Words& a, std::uint32_t bits) {
  return Words::of(
      [&](std::size_t i) { return hn::ShiftRightSame(a.part[i], static_cast<int>(bits)); });
}

HWY_INLINE Words multiply_high(const Words& a, const Words& b) {
  const Tag<std::uint32_t> tag;
  const auto odd_lanes = [&](const auto& wide) {
    return hn::BitCast(tag, hn::ShiftRight<32>(hn::BitCast(Tag<std::uint64_t>{}, wide)));
  };
  return Words::of([&](std::size_t i) {
    const auto odd = hn::MulEven(odd_lanes(a.part[i]), odd_lanes(b.part[i]));
    return hn::OddEven(hn::BitCast(tag, odd), odd_lanes(hn::MulEven(a.part[i], b.part[i])));
  });
}

// On x86, a vector shifted by 32 is 0.
HWY_INLINE Words top_bits(const Words& word, std::uint32_t bits) { return word >> (32 - bits); }

HWY_INLINE Words top_bits(const Words& word, const Words& bits) {
  const Words shift = Words(32U) - bits;
  return Words::of([&](std::size_t i) { return word.part[i] >> shift.part[i]; });
}

HWY_INLINE Masks operator<(const Words& a, const Words& b) {
  return Masks::of([&](std::size_t i) { return a.part[i] < b.part[i]; });
}

HWY_INLINE Masks operator==(const Words& a, const Words& b) {
  return Masks::of([&](std::size_t i) { return a.part[i] == b.part[i]; });
}

HWY_INLINE Masks either(const Masks& a, const Masks& b) {
  return Masks::of([&](std::size_t i) { return hn::Or(a.part[i], b.part[i]); });
}

HWY_INLINE Masks both(const Masks& a, const Masks& b) {
  return Masks::of([&](std::size_t i) { return hn::And(a.part[i], b.part[i]); });
}

HWY_INLINE Masks unless(const Masks& a, const Masks& b) {
  return Masks::of([&](std::size_t i) { return hn::AndNot(b.part[i], a.part[i]); });
}

HWY_INLINE bool any(const Masks& masks) {
  auto merged = masks.part[0];
  unrolled<kWordVectors>([&](std::size_t i) { merged = hn::Or(merged, masks.part[i]); });
  return !hn::AllFalse(Tag<std::uint32_t>{}, merged);
}

HWY_INLINE bool nonzero(const Words& words) {
  const Tag<std::uint32_t> tag;
  auto merged = words.part[0];
  unrolled<kWordVectors>([&](std::size_t i) { merged = merged | words.part[i]; });
  return !hn::AllTrue(tag, merged == hn::Zero(tag));
}

HWY_INLINE Words select(const Masks& masks, const Words& yes, const Words& no) {
  return Words::of(
      [&](std::size_t i) { return hn::IfThenElse(masks.part[i], yes.part[i], no.part[i]); });
}

/// The half of a vector of words, as `T`, that lines up with vector `i` of Reals.
template <class T>
HWY_INLINE auto half_for_real(const Vector<std::uint32_t>& words, std::size_t i) {
  const hn::Half<Tag<T>> half;
  const Vector<T> whole = hn::BitCast(Tag<T>{}, words);
  return i % 2 == 0 ? hn::LowerHalf(half, whole) : hn::UpperHalf(half, whole);
}

HWY_INLINE hn::Mask<Tag<double>> mask_for_real(const Masks& masks, std::size_t i) {
#if HWY_TARGET <= HWY_AVX3
  return {static_cast<std::uint8_t>(masks.part[i / 2].raw >> (i % 2 * kPerVector<double>))};
#else
  const auto words = hn::VecFromMask(Tag<std::uint32_t>{}, masks.part[i / 2]);
  const auto wide = hn::PromoteTo(Tag<std::int64_t>{}, half_for_real<std::int32_t>(words, i));
  return hn::MaskFromVec(hn::BitCast(Tag<double>{}, wide));
#endif
}

HWY_INLINE Reals select(const Masks& masks, const Reals& yes, const Reals& no) {
  return Reals::of([&](std::size_t i) {
    return hn::IfThenElse(mask_for_real(masks, i), yes.part[i], no.part[i]);
  });
}

HWY_INLINE Reals real_from_float_bits(const Words& bits) {
  return Reals::of([&](std::size_t i) {
    return hn::PromoteTo(Tag<double>{}, half_for_real<float>(bits.part[i / 2], i));
  });
}

HWY_INLINE Reals real_of(const Words& words) {
  return Reals::of([&](std::size_t i) {
    return hn::PromoteTo(Tag<double>{}, half_for_real<std::int32_t>(words.part[i / 2], i));
  });
}

template <class T>
HWY_INLINE void load(Lanes<T>& lanes, const T* from) {
  lanes =
      Lanes<T>::of([&](std::size_t i) { return hn::LoadU(Tag<T>{}, from + i * kPerVector<T>); });
}

template <class T>
HWY_INLINE void store(T* to, const Lanes<T>& lanes) {
  unrolled<Lanes<T>::kVectors>(
      [&](std::size_t i) { hn::StoreU(lanes.part[i], Tag<T>{}, to + i * kPerVector<T>); });
}

/// The words of each lane, in memory.
struct alignas(Vector<std::uint32_t>) Spilled {
  std::array<std::uint32_t, kLanes> word;

  HWY_INLINE explicit Spilled(const Words& words) {
    store(word.data(), words);
    // Or the compiler extracts each word from its register, which costs more than a load.
    asm("" : "+m"(word));
  }
};

template <class Visit>
HWY_INLINE void for_each_lane(const Words& words, const Visit& visit) {
  const Spilled spilled(words);
#pragma GCC unroll 8
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) visit(lane, spilled.word[lane]);
}

/// Left to the compiler to vectorise, so that maths is written once, for one number.
template <class Map, class... More>
HWY_INLINE Words map_lanes(const Map& map, const Words& first, const More&... more) {
  return [&](Spilled mapped, const auto&... others) {
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      mapped.word[lane] = map(mapped.word[lane], others.word[lane]...);
    }
    Words words;
    load(words, mapped.word.data());
    return words;
  }(Spilled(first), Spilled(more)...);
}

}  // namespace rollcast::cpu::ROLLCAST_ISA

template <>
struct rollcast::core::LaneTraits<rollcast::cpu::ROLLCAST_ISA::Words> {
  static constexpr std::uint32_t kCount = cpu::ROLLCAST_ISA::kLanes;
  static constexpr std::uint32_t kFewRows = cpu::ROLLCAST_ISA::kPerVector<std::uint32_t>;
  using Mask = cpu::ROLLCAST_ISA::Masks;
  using Float = cpu::ROLLCAST_ISA::Floats;
  using Real = cpu::ROLLCAST_ISA::Reals;

  template <class Make>
  HWY_INLINE static cpu::ROLLCAST_ISA::Words generate(const Make& make) {
    std::array<std::uint32_t, kCount> words;
    for (std::uint32_t lane = 0; lane < kCount; ++lane) words[lane] = make(lane);
    cpu::ROLLCAST_ISA::Words lanes;
    load(lanes, words.data());
    return lanes;
  }
};
