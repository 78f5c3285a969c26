#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>

// How the host's threads count visits.
namespace rollcast::detail {

/// A table that is not shared starts with this many counters for lanes that are not active.
inline constexpr std::uint32_t kSpareCounters = 64;

/// Where one thread counts visits.
struct VisitTable {
  std::uint64_t* counts = nullptr;
  /// Each index has 2^`copy_bits` counters. Neighbouring lanes are often in the same state, and
  /// would wait for each other on one.
  std::uint32_t copy_bits = 0;
  bool shared = false;  ///< Other threads add to it too.
};

template <class W>
struct HostCounts {
  VisitTable table;

  ROLLCAST_INLINE void add(const W& index) const { increment(counter_of(index)); }

  ROLLCAST_INLINE void add(const W& index, const core::Mask<W>& active) const {
    using core::select;
    // Spare counters before a private table take the place of a branch.
    const W unused = table.shared ? W(kNone) : lane_numbers() - W(kSpareCounters);
    increment(select(active, counter_of(index), unused));
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;

  ROLLCAST_INLINE static W lane_numbers() {
    return core::LaneTraits<W>::generate([](std::uint32_t lane) { return lane; });
  }

  [[nodiscard]] ROLLCAST_INLINE W counter_of(const W& index) const {
    return (index << table.copy_bits) + (lane_numbers() & W((1U << table.copy_bits) - 1));
  }

  ROLLCAST_INLINE void increment(const W& counter) const {
    using core::for_each_lane;
    std::uint64_t* const counts = table.counts;
    if (table.shared) {
      for_each_lane(counter, [=](std::uint32_t /*lane*/, std::uint32_t at) {
        if (at != kNone) __atomic_fetch_add(counts + at, 1, __ATOMIC_RELAXED);
      });
    } else {
      for_each_lane(counter + W(kSpareCounters),
                    [=](std::uint32_t /*lane*/, std::uint32_t at) { ++counts[at]; });
    }
  }
};

}  // namespace rollcast::detail
