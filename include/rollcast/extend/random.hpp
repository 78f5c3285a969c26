#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/random.hpp>

namespace rollcast::extend {

/// The random draws of one environment, or of its policy. It cannot be copied, since the copy would
/// repeat them. Compilers order a call's arguments as they like, so make one draw a statement.
class Random {
 public:
  Random() = default;
  /// Goes on after `drawn` words. `key` must outlive it.
  ROLLCAST_INLINE Random(const core::PhiloxKey& key, const core::Stream<std::uint32_t>& stream,
                         core::Purpose purpose, std::uint64_t drawn = 0)
      : key_(&key), stream_(stream), drawn_(drawn), purpose_(purpose) {
    if (drawn % kWords != 0) refill();
  }
  Random(const Random&) = delete;
  Random& operator=(const Random&) = delete;
  Random(Random&&) = default;
  Random& operator=(Random&&) = default;
  ~Random() = default;

  /// 32 random bits.
  ROLLCAST_INLINE std::uint32_t word() {
    if (drawn_ % kWords == 0) refill();
    return block_[static_cast<std::uint32_t>(drawn_++ % kWords)];
  }

  /// One of 0 to `count` - 1.
  ROLLCAST_INLINE std::uint32_t below(std::uint32_t count) {
    return core::multiply_high(word(), count);
  }

  /// Between the two, in 2^32 steps.
  ROLLCAST_INLINE double uniform(double low = 0, double high = 1) {
    return low + (high - low) * ((word() + 0.5) * 0x1p-32);
  }

  ROLLCAST_INLINE bool chance(double probability) { return uniform() < probability; }

  /// With mean 0 and deviation 1.
  ROLLCAST_INLINE float normal() {
    const std::uint32_t radius = word();
    return core::normal_from(radius, word());
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint64_t drawn() const { return drawn_; }

 private:
  static constexpr std::uint32_t kWords = 4;

  ROLLCAST_INLINE void refill() { block_ = stream_.block(*key_, drawn_ / kWords, purpose_); }

  const core::PhiloxKey* key_ = nullptr;
  core::Stream<std::uint32_t> stream_{};
  core::Quad<std::uint32_t> block_{};
  std::uint64_t drawn_ = 0;
  core::Purpose purpose_{};
};

}  // namespace rollcast::extend
