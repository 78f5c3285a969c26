#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>

namespace rollcast {

struct OccupancyOptions {
  /// The largest error to accept in an instance, relative to the sum of its visits.
  double tolerance = 1e-9;
  /// Keeps the steps of the horizon apart, instead of adding them up.
  bool per_step = false;
};

/// The expected number of steps that an episode takes from each state. Step t counts discount^t, so
/// a sum of visits x cost is the expected return of that cost.
struct Occupancy {
  std::uint32_t instances = 0;
  std::uint32_t steps = 1;  ///< The horizon if `per_step`, and otherwise 1.
  std::uint32_t states = 0;
  std::vector<double> visits;  ///< [instance][step][state]; exactly 0 where the policy never goes.
  /// Of the sum of an instance's absolute errors, rounding included.
  double error_bound = 0;

  Backend backend = Backend::kCpu;  ///< The one that ran.

  [[nodiscard]] double of(std::uint32_t state, At at = {}) const;
};

/// Where `policy` spends its episodes, from the start distribution on.
/// @throws EndlessEpisode if there is neither horizon nor discount, and an episode may never end.
/// @throws InvalidArgument if the policy does not fit the model, `per_step` is set without a
/// horizon, or the tolerance cannot be proved.
[[nodiscard]] Occupancy occupancy(const Context& context, const Mdp& mdp, const Policy& policy,
                                  const OccupancyOptions& options = {});

}  // namespace rollcast
