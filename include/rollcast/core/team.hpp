#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// A team shares out the states of one instance. All its members call each method together, and
/// every write is visible to all of them on return. This team has one member.
struct SerialTeam {
  /// Calls `work(i)` once for each i below `count`.
  template <class Work>
  ROLLCAST_INLINE void for_each(std::uint32_t count, const Work& work) const {
    for (std::uint32_t i = 0; i < count; ++i) work(i);
  }

  /// Calls `work(i, summary)` once for each i below `count`, and returns the summaries joined by
  /// `Summary::merge`. A summary holds only minima and maxima, so the order cannot change it.
  template <class Summary, class Work>
  [[nodiscard]] ROLLCAST_INLINE Summary reduce(std::uint32_t count, const Work& work) const {
    Summary summary;
    for (std::uint32_t i = 0; i < count; ++i) work(i, summary);
    return summary;
  }
};

[[nodiscard]] ROLLCAST_INLINE double greater_of(double a, double b) { return a > b ? a : b; }
[[nodiscard]] ROLLCAST_INLINE double lesser_of(double a, double b) { return a < b ? a : b; }
[[nodiscard]] ROLLCAST_INLINE double magnitude_of(double x) { return greater_of(x, -x); }

inline constexpr double kUnbounded = __builtin_huge_val();

/// The smallest interval around some numbers.
struct Extent {
  double low = kUnbounded;
  double high = -kUnbounded;

  ROLLCAST_INLINE void include(double x) { merge({x, x}); }

  ROLLCAST_INLINE void merge(const Extent& other) {
    low = lesser_of(low, other.low);
    high = greater_of(high, other.high);
  }

  /// The greatest absolute value in the interval.
  [[nodiscard]] ROLLCAST_INLINE double farthest() const {
    return greater_of(0, greater_of(high, -low));
  }
};

}  // namespace rollcast::core
