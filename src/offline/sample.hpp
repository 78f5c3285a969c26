#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/log.hpp>
#include <rollcast/offline.hpp>

namespace rollcast::offline {

/// A logged episode, cut at the horizon.
struct Episode {
  std::span<const LoggedStep> steps;
  bool terminated;
  bool finished;  ///< Whatever would follow does not count.
  std::uint64_t delay;
  /// [step], the target policy's probability of the action over its propensity.
  std::span<const double> ratios;
};

[[nodiscard]] std::vector<Episode> episodes_of(const Log& log);
[[nodiscard]] std::uint32_t longest(std::span<const Episode> episodes);

/// Refuses `copies` tables of a value for each step and state, if they do not fit in memory.
void require_room_for_values(const Mdp& tables, std::span<const Episode> episodes,
                             std::uint32_t states, unsigned copies);

/// The episodes that estimates are from, with their ratios.
class Sample {
 public:
  Sample(const Log& log, const Policy& policy);
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;
  ~Sample() = default;

  Mdp tables;
  Policy target;
  double discount;
  std::vector<Episode> episodes;

  [[nodiscard]] std::size_t steps() const { return ratios_.size(); }

 private:
  std::vector<double> ratios_;
};

/// The mean of one number for each episode, and its standard error.
[[nodiscard]] OffPolicyEstimate mean_of(std::span<const double> values);

}  // namespace rollcast::offline
