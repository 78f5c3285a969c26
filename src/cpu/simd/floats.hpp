#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/simd/lanes.hpp"

// The float32 arithmetic of the SIMD lane type. Each operation rounds as its scalar twin does.
namespace rollcast::cpu::ROLLCAST_ISA {

HWY_INLINE Floats operator/(const Floats& a, const Floats& b) {
  return Floats::of([&](std::size_t i) { return a.part[i] / b.part[i]; });
}

HWY_INLINE Floats operator+(const Floats& a, float b) { return a + Floats(b); }
HWY_INLINE Floats operator+(float a, const Floats& b) { return Floats(a) + b; }
HWY_INLINE Floats operator-(const Floats& a, float b) { return a - Floats(b); }
HWY_INLINE Floats operator-(float a, const Floats& b) { return Floats(a) - b; }
HWY_INLINE Floats operator*(const Floats& a, float b) { return a * Floats(b); }
HWY_INLINE Floats operator*(float a, const Floats& b) { return Floats(a) * b; }
HWY_INLINE Floats operator/(float a, const Floats& b) { return Floats(a) / b; }

HWY_INLINE Masks operator<(const Floats& a, const Floats& b) {
  return Masks::of(
      [&](std::size_t i) { return hn::RebindMask(Tag<std::uint32_t>{}, a.part[i] < b.part[i]); });
}

HWY_INLINE Masks operator==(const Floats& a, const Floats& b) {
  return Masks::of(
      [&](std::size_t i) { return hn::RebindMask(Tag<std::uint32_t>{}, a.part[i] == b.part[i]); });
}

HWY_INLINE Floats larger(const Floats& a, const Floats& b) {
  return Floats::of([&](std::size_t i) { return hn::Max(a.part[i], b.part[i]); });
}

HWY_INLINE Floats smaller(const Floats& a, const Floats& b) {
  return Floats::of([&](std::size_t i) { return hn::Min(a.part[i], b.part[i]); });
}

HWY_INLINE Floats multiply_add(const Floats& a, const Floats& b, const Floats& c) {
  static_assert(HWY_NATIVE_FMA);
  return Floats::of([&](std::size_t i) { return hn::MulAdd(a.part[i], b.part[i], c.part[i]); });
}

HWY_INLINE Floats square_root(const Floats& a) {
  return Floats::of([&](std::size_t i) { return hn::Sqrt(a.part[i]); });
}

HWY_INLINE Floats float_with_bits(const Words& bits) {
  return Floats::of([&](std::size_t i) { return hn::BitCast(Tag<float>{}, bits.part[i]); });
}

HWY_INLINE Words bits_of(const Floats& a) {
  return Words::of([&](std::size_t i) { return hn::BitCast(Tag<std::uint32_t>{}, a.part[i]); });
}

HWY_INLINE Floats float_of(const Words& a) {
  return Floats::of([&](std::size_t i) {
    return hn::ConvertTo(Tag<float>{}, hn::BitCast(Tag<std::int32_t>{}, a.part[i]));
  });
}

/// Highway's conversion spends three more instructions on numbers out of range.
HWY_INLINE Words whole_of(const Floats& a) {
  using Signed [[gnu::vector_size(sizeof(Vector<float>))]] = std::int32_t;
  return Words::of([&](std::size_t i) {
    const Signed whole = __builtin_convertvector(a.part[i].raw, Signed);
    return Vector<std::uint32_t>{reinterpret_cast<decltype(Vector<std::uint32_t>::raw)>(whole)};
  });
}

HWY_INLINE Floats plus_one_if(const Masks& masks, const Floats& count) {
  const auto one = hn::Set(Tag<float>{}, 1);
  return Floats::of([&](std::size_t i) {
#if HWY_TARGET <= HWY_AVX3
    const __m512 before = count.part[i].raw;
    return Vector<float>{_mm512_mask_add_ps(before, masks.part[i].raw, before, one.raw)};
#else
    return count.part[i] + hn::IfThenElseZero(hn::RebindMask(Tag<float>{}, masks.part[i]), one);
#endif
  });
}

HWY_INLINE Floats select(const Masks& masks, const Floats& yes, const Floats& no) {
  return float_with_bits(select(masks, bits_of(yes), bits_of(no)));
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
