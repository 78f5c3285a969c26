#pragma once

#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// A sum that keeps what its additions round away (Knuth's two-sum). Over n terms it is off by one
/// rounding, and by n^2 squared roundings of the sum of their sizes.
struct LongSum {
  double rounded = 0;
  double lost = 0;

  ROLLCAST_INLINE void add(double term) {
    const double sum = rounded + term;
    const double from_term = sum - rounded;
    lost += (rounded - (sum - from_term)) + (term - from_term);
    rounded = sum;
  }

  [[nodiscard]] ROLLCAST_INLINE double value() const { return rounded + lost; }
};

}  // namespace rollcast::core
