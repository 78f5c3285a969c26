#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/detail/learning_launch.hpp>
#include <rollcast/learn.hpp>

#include "simulate/batch.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast::learning {

/// A guess at the work of one step, in steps of a rollout.
[[nodiscard]] double cost_of_step(const core::LearnerView& view);

/// Owns the runs' state and tables in the memory of a back end, and cuts their work into launches.
class Learners {
 public:
  Learners(const Context& context, const Mdp& mdp, const core::LearnerView& view,
           const BatchOptions& runs, bool counts_episodes);

  /// Has every step from the first on written to `history`.
  void record_to(LearningHistory& history);

  /// Takes each run to `time` steps or episodes, of `budget` in all.
  core::Totals run_to(std::uint32_t time, std::uint32_t budget);

  /// The learners with their model and their memory on the host, until they next run.
  [[nodiscard]] core::LearnerView on_host();
  [[nodiscard]] const core::BatchView& batch() const { return launch_.batch; }

 private:
  void check_episodes_end(const core::Totals& totals, std::uint64_t steps_before) const;

  Context context_;
  Mdp mdp_;
  simulate::Batch batch_;
  simulate::PackedDynamics dynamics_;
  Buffer<std::uint32_t> memory_;
  Buffer<std::uint32_t> intents_;
  Buffer<std::uint32_t> host_copy_;
  detail::LearningLaunch launch_{};
};

}  // namespace rollcast::learning
