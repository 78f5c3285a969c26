#include <algorithm>
#include <cmath>

#include <rollcast/mean_value.hpp>

#include "solve/wide.hpp"

namespace rollcast {

MeanValue& MeanValue::operator+=(const Values& chunk) {
  exact::Wide sum{sum_, rounded_away_};
  for (const double value : chunk.instance_values) {
    if (std::isinf(sum.high + value)) {
      sum = {sum.high + value};  // Its rounding error would be NaN.
    } else {
      sum += value;
    }
  }
  sum_ = sum.high;
  rounded_away_ = sum.low;
  instances_ += chunk.instance_values.size();
  error_bound_ = std::max(error_bound_, chunk.error_bound);
  backend_ = chunk.backend;
  return *this;
}

double MeanValue::value() const { return sum_ / static_cast<double>(instances_); }

}  // namespace rollcast
