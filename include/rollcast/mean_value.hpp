#pragma once

#include <cstdint>

#include <rollcast/context.hpp>
#include <rollcast/solve.hpp>

namespace rollcast {

/// The mean exact value of a Family, gathered chunk by chunk. It does not depend on the chunks.
class MeanValue {
 public:
  MeanValue& operator+=(const Values& chunk);

  [[nodiscard]] double value() const;
  [[nodiscard]] double error_bound() const { return error_bound_; }
  /// The one that ran for the last chunk.
  [[nodiscard]] Backend backend() const { return backend_; }

  /// Collective. The mean over all ranks' instances.
  friend MeanValue combined(const Ranks& ranks, const MeanValue& own);

 private:
  void add(double value);

  double sum_ = 0;
  double rounded_away_ = 0;
  std::uint64_t instances_ = 0;
  double error_bound_ = 0;
  Backend backend_ = Backend::kAuto;
};

}  // namespace rollcast
