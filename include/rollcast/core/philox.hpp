#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>

namespace rollcast::core {

inline constexpr int kPhiloxRounds = 10;

/// A seed, expanded once into the keys of every round so that loops read them as constants.
struct PhiloxKey {
  std::uint32_t round[kPhiloxRounds][2];

  ROLLCAST_INLINE static PhiloxKey from_seed(std::uint64_t seed) {
    PhiloxKey key{};
    for (std::uint32_t i = 0; i < kPhiloxRounds; ++i) {
      key.round[i][0] = static_cast<std::uint32_t>(seed) + i * 0x9E3779B9U;
      key.round[i][1] = static_cast<std::uint32_t>(seed >> 32) + i * 0xBB67AE85U;
    }
    return key;
  }
};

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): four random words for each counter.
template <class W>
ROLLCAST_INLINE Quad<W> philox(const PhiloxKey& key, Quad<W> counter) {
  ROLLCAST_UNROLL
  for (const auto& keys : key.round) {
    const Product<W> first = multiply_wide(counter.word[0], 0xD2511F53U);
    const Product<W> second = multiply_wide(counter.word[2], 0xCD9E8D57U);
    counter = {{second.high ^ (counter.word[1] ^ W(keys[0])), second.low,
                first.high ^ (counter.word[3] ^ W(keys[1])), first.low}};
  }
  return counter;
}

/// The same, for a caller that has no registers to spare. A SIMD type makes this a real call.
ROLLCAST_INLINE Quad<std::uint32_t> philox_apart(const PhiloxKey& key,
                                                 const Quad<std::uint32_t>& counter) {
  return philox(key, counter);
}

}  // namespace rollcast::core
