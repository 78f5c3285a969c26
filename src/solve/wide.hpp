#pragma once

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
  /// Knuth's two-sum.
  static Wide exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
  }
};

}  // namespace rollcast::exact
