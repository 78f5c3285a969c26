#pragma once

#include <rollcast/core/long_sum.hpp>

namespace rollcast::exact {

/// A number held as the sum of two doubles. Unlike long double, it is the same on every processor.
struct Wide {
  double high = 0;  ///< The nearest double.
  double low = 0;

  Wide& operator+=(double x) {
    const Wide sum = exact_sum(high, x);
    return *this = exact_sum(sum.high, sum.low + low);
  }

 private:
  static Wide exact_sum(double a, double b) {
    core::LongSum sum{a};
    sum.add(b);
    return {sum.rounded, sum.lost};
  }
};

}  // namespace rollcast::exact
