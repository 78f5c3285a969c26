#pragma once

#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// Twice the most that one float64 operation rounds by, relative to its result.
inline constexpr double kRoundoff = 0x1p-52;

inline constexpr double kUnbounded = __builtin_huge_val();

[[nodiscard]] ROLLCAST_INLINE double greater_of(double a, double b) { return a > b ? a : b; }
[[nodiscard]] ROLLCAST_INLINE double lesser_of(double a, double b) { return a < b ? a : b; }
[[nodiscard]] ROLLCAST_INLINE double magnitude_of(double x) { return greater_of(x, -x); }

/// What tolerances are relative to.
[[nodiscard]] ROLLCAST_INLINE double scale_of(double value) {
  return greater_of(1, magnitude_of(value));
}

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

  /// The least.
  [[nodiscard]] ROLLCAST_INLINE double nearest() const {
    return greater_of(0, greater_of(low, -high));
  }
};

/// Two bounds that both hold for each of some values.
struct ErrorBound {
  double absolute = 0;
  double relative = 0;  ///< To be multiplied by scale_of(value).

  /// Covers `values` that are off by `error`, then rounded once more and averaged.
  ROLLCAST_INLINE void include(const Extent& values, double error) {
    const double rounded = error + 4 * kRoundoff * values.farthest();
    merge({rounded, rounded / scale_of(values.nearest())});
  }

  ROLLCAST_INLINE void merge(const ErrorBound& other) {
    absolute = greater_of(absolute, other.absolute);
    relative = greater_of(relative, other.relative);
  }
};

/// What is proved of the values of one instance.
struct Accuracy {
  ErrorBound everywhere;
  ErrorBound at_start;
};

inline constexpr Accuracy kUnproved{{kUnbounded, kUnbounded}, {kUnbounded, kUnbounded}};

}  // namespace rollcast::core
