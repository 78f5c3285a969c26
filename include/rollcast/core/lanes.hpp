#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <rollcast/core/config.hpp>

// The core is written over a lane type W that holds a 32-bit word for each of its environments.
// This file makes std::uint32_t one, for the GPU and the reference. A SIMD type specialises
// LaneTraits and overloads the functions.
namespace rollcast::core {

template <class W>
struct LaneTraits;

template <>
struct LaneTraits<std::uint32_t> {
  static constexpr std::uint32_t kCount = 1;
  /// Going through this many rows with a mask is quicker than going to each lane's own.
  static constexpr std::uint32_t kFewRows = 0;
  using Mask = bool;
  using Float = float;
  using Real = double;

  /// Lane i gets `make(i)`.
  template <class Make>
  ROLLCAST_INLINE static std::uint32_t generate(const Make& make) {
    return make(0U);
  }
};

template <class W>
using Mask = typename LaneTraits<W>::Mask;
template <class W>
using Float = typename LaneTraits<W>::Float;
template <class W>
using Real = typename LaneTraits<W>::Real;

/// Four words that are read, or made, together.
template <class W>
struct Quad {
  W word[4];

  ROLLCAST_INLINE decltype(auto) operator[](std::uint32_t i) const {
#ifdef __CUDA_ARCH__
    // An index that is not constant would move the array from registers to memory.
    return W{i < 2 ? (i == 0 ? W{word[0]} : W{word[1]}) : (i == 2 ? W{word[2]} : W{word[3]})};
#else
    return word[i];
#endif
  }
};

template <class W>
struct Product {
  W high;
  W low;
};

template <class T>
ROLLCAST_INLINE T select(bool condition, T yes, T no) {
  return condition ? yes : no;
}

ROLLCAST_INLINE bool any(bool mask) { return mask; }
/// Whether any lane has a bit set.
ROLLCAST_INLINE bool nonzero(std::uint32_t word) { return word != 0; }
ROLLCAST_INLINE bool either(bool a, bool b) { return a || b; }
ROLLCAST_INLINE bool both(bool a, bool b) { return a && b; }
ROLLCAST_INLINE bool unless(bool a, bool b) { return a && !b; }

template <class Visit>
ROLLCAST_INLINE void for_each_lane(std::uint32_t word, const Visit& visit) {
  visit(0U, word);
}

/// `map` takes one lane's word of each argument, and gives that lane's result.
template <class Map, class... More>
ROLLCAST_INLINE std::uint32_t map_lanes(const Map& map, std::uint32_t first, More... more) {
  return map(first, more...);
}

ROLLCAST_INLINE Product<std::uint32_t> multiply_wide(std::uint32_t a, std::uint32_t b) {
  const std::uint64_t product = std::uint64_t{a} * b;
  return {static_cast<std::uint32_t>(product >> 32), static_cast<std::uint32_t>(product)};
}

/// For a random `word`, one of `count` numbers.
ROLLCAST_INLINE std::uint32_t multiply_high(std::uint32_t word, std::uint32_t count) {
  return multiply_wide(word, count).high;
}

/// The top `bits` of `word`, for 0 to 31 bits.
ROLLCAST_INLINE std::uint32_t top_bits(std::uint32_t word, std::uint32_t bits) {
  return static_cast<std::uint32_t>(std::uint64_t{word} << (bits & 31) >> 32);
}

/// std::bit_cast, which has no device code.
template <class To, class From>
ROLLCAST_INLINE To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

ROLLCAST_INLINE float float_with_bits(std::uint32_t bits) { return bits_as<float>(bits); }
ROLLCAST_INLINE std::uint32_t bits_of(float x) { return bits_as<std::uint32_t>(x); }

/// These three take a word for a signed number, since every instruction set can convert those.
ROLLCAST_INLINE float float_of(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word));
}
ROLLCAST_INLINE double real_of(std::uint32_t word) { return static_cast<std::int32_t>(word); }
ROLLCAST_INLINE std::uint32_t whole_of(float x) {
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(x));
}

ROLLCAST_INLINE float larger(float a, float b) { return a > b ? a : b; }
ROLLCAST_INLINE float smaller(float a, float b) { return a < b ? a : b; }
ROLLCAST_INLINE float plus_one_if(bool mask, float count) { return mask ? count + 1 : count; }
/// a x b + c, rounded once.
ROLLCAST_INLINE float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
ROLLCAST_INLINE float square_root(float x) { return sqrtf(x); }

/// The float32 with these bits, widened.
ROLLCAST_INLINE double real_from_float_bits(std::uint32_t bits) { return bits_as<float>(bits); }

template <class T>
ROLLCAST_INLINE void load(T& lanes, const T* from) {
  lanes = *from;
}

template <class W>
ROLLCAST_INLINE W read(const std::uint32_t* from) {
  W words;
  load(words, from);
  return words;
}

template <class T>
ROLLCAST_INLINE void store(T* to, T lanes) {
  *to = lanes;
}

ROLLCAST_INLINE void store_if(bool mask, std::uint32_t* to, std::uint32_t word) {
  if (mask) *to = word;
}

/// Stores words that fit in `Narrow`.
template <class Narrow>
ROLLCAST_INLINE void store_as(Narrow* to, std::uint32_t word) {
  *to = static_cast<Narrow>(word);
}

ROLLCAST_INLINE void store_as(float* to, std::uint32_t bits) { *to = bits_as<float>(bits); }

/// table[index * stride]
ROLLCAST_INLINE std::uint32_t gather(const std::uint32_t* table, std::uint32_t index,
                                     std::uint32_t stride = 1) {
  return table[std::size_t{index} * stride];
}

/// Asks ahead for table[index * stride]. One lane has nothing to overlap.
ROLLCAST_INLINE void prefetch(const std::uint32_t* /*table*/, std::uint32_t /*index*/,
                              std::uint32_t /*stride*/) {}

/// The four words from table[index * stride], which is aligned to 16 bytes.
ROLLCAST_INLINE Quad<std::uint32_t> gather_quad(const std::uint32_t* table, std::uint32_t index,
                                                std::uint32_t stride) {
  const std::uint32_t* words = table + std::size_t{index} * stride;
#ifdef __CUDA_ARCH__
  const uint4 read = *reinterpret_cast<const uint4*>(words);
  return {{read.x, read.y, read.z, read.w}};
#else
  return {{words[0], words[1], words[2], words[3]}};
#endif
}

ROLLCAST_INLINE void scatter(std::uint32_t* table, std::uint32_t index, std::uint32_t word) {
  table[index] = word;
}

}  // namespace rollcast::core
