#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// A team shares out the states of one instance. All its members call each method together, and
/// every write is visible to all of them on return. This team has one member.
struct SerialTeam {
  /// Calls `work(i)` once for each i below `count`.
  template <class Work>
  ROLLCAST_INLINE void for_each(std::uint32_t count, const Work work) const {
    for (std::uint32_t i = 0; i < count; ++i) work(i);
  }

  /// Calls `work(i, summary)` once for each i below `count`, and returns the summaries joined by
  /// `merge`. They hold only minima, maxima and integer sums, so the order cannot change them.
  template <class Work>
  [[nodiscard]] ROLLCAST_INLINE typename Work::Summary reduce(std::uint32_t count,
                                                              const Work work) const {
    typename Work::Summary summary;
    for (std::uint32_t i = 0; i < count; ++i) work(i, summary);
    return summary;
  }
};

}  // namespace rollcast::core
