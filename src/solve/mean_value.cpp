#include <algorithm>
#include <cmath>

#include <rollcast/mean_value.hpp>

#include "solve/wide.hpp"

namespace rollcast {

void MeanValue::add(double value) {
  exact::Wide sum{sum_, rounded_away_};
  if (std::isinf(sum.high + value)) {
    sum = {sum.high + value};  // Its rounding error would be NaN.
  } else {
    sum += value;
  }
  sum_ = sum.high;
  rounded_away_ = sum.low;
}

MeanValue& MeanValue::operator+=(const Values& chunk) {
  for (const double value : chunk.instance_values) add(value);
  instances_ += chunk.instance_values.size();
  error_bound_ = std::max(error_bound_, chunk.error_bound);
  backend_ = chunk.backend;
  return *this;
}

MeanValue combined(const Ranks& ranks, const MeanValue& own) {
  MeanValue all;
  for (const MeanValue& part : ranks.gather_one(own)) {
    all.add(part.sum_);
    all.add(part.rounded_away_);
    all.instances_ += part.instances_;
    all.error_bound_ = std::max(all.error_bound_, part.error_bound_);
  }
  all.backend_ = own.backend_;
  return all;
}

double MeanValue::value() const { return sum_ / static_cast<double>(instances_); }

}  // namespace rollcast
