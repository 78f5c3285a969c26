#include "solve/verdict.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "solve/wide.hpp"

namespace rollcast::exact {
namespace {

double largest_finite(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

Verdict::Verdict(const Starts& starts, std::uint32_t instance, std::span<const double> values,
                 const core::Accuracy& accuracy, double tolerance) {
  Wide sum;
  Wide mass;
  double scale = 0;
  bool endless = false;
  starts.for_each(instance, [&](std::uint32_t state, double probability) {
    endless = endless || values[state] == core::kUnbounded;
    sum += probability * values[state];
    mass += probability;
    scale += probability * core::scale_of(values[state]);
  });
  const core::ErrorBound& everywhere = accuracy.everywhere;
  value_ = endless ? core::kUnbounded : sum.high / mass.high;
  judged_value_ = value_;
  allowed_ = tolerance * core::scale_of(value_);
  if (!std::isfinite(everywhere.absolute)) {
    error_ = core::kUnbounded;
    allowed_ = 0;
    return;
  }
  // A bound that holds for every state is the more useful, if it is small enough.
  error_ = everywhere.absolute <= allowed_
               ? everywhere.absolute
               : std::min(accuracy.at_start.absolute, accuracy.at_start.relative * scale);
  if (!passes() || everywhere.relative <= tolerance) return;

  // Where large gains and losses cancel, float64 cannot hold a value to its own scale.
  const double largest = largest_finite(values);
  if (everywhere.absolute <= tolerance * core::scale_of(largest)) return;
  judged_value_ = largest;
  error_ = everywhere.absolute;
  allowed_ = tolerance * core::scale_of(largest);
}

void Verdict::refuse(const Mdp& mdp, std::uint32_t instance, double tolerance) const {
  refuse_bound(mdp, instance, error_, judged_value_, tolerance);
}

void refuse_bound(const Mdp& mdp, std::uint32_t instance, double error, double value,
                  double tolerance) {
  if (!std::isfinite(error)) {
    throw InvalidArgument(
        fmt::format("no error bound could be proved{}, because episodes can last too long for "
                    "float64; set a horizon or a lower discount",
                    for_instance(mdp, instance)));
  }
  throw InvalidArgument(fmt::format(
      "the error bound reached{} is {:.3g} on a value of {:.3g}, which misses the tolerance of "
      "{:.3g}; raise the tolerance",
      for_instance(mdp, instance), error, value, tolerance));
}

}  // namespace rollcast::exact
