#pragma once

#include <cstdint>
#include <span>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/mdp.hpp>

#include "solve/request.hpp"

namespace rollcast::exact {

/// @throws InvalidArgument, with the `error` bound that was reached on `value`.
[[noreturn]] void refuse_bound(const Mdp& mdp, std::uint32_t instance, double error, double value,
                               double tolerance);

/// The value of one instance at its start distribution, and whether it is accurate enough.
class Verdict {
 public:
  /// `values` are the instance's, indexed [step][state].
  Verdict(const Starts& starts, std::uint32_t instance, std::span<const double> values,
          const core::Accuracy& accuracy, double tolerance);

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] double error() const { return error_; }
  [[nodiscard]] bool passes() const { return error_ <= allowed_; }

  /// @throws InvalidArgument, with the bound that was reached.
  [[noreturn]] void refuse(const Mdp& mdp, std::uint32_t instance, double tolerance) const;

 private:
  double value_ = 0;
  double error_ = 0;
  double allowed_ = 0;
  double judged_value_ = 0;  ///< What `allowed_` is relative to.
};

}  // namespace rollcast::exact
