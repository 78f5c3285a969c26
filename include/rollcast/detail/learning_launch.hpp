#pragma once

#include <cstdint>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/learning/views.hpp>
#include <rollcast/core/philox.hpp>
#include <rollcast/detail/rollout_launch.hpp>

namespace rollcast::detail {

/// All that a back end needs to take learners through some steps. Each run draws by its own count
/// of steps, so that it can stop at the end of an episode and go on later.
struct LearningLaunch {
  core::Dynamics dynamics;  ///< With a row for each (state, action).
  core::BatchView batch;
  core::LearnerView learner;
  core::PhiloxKey key;
  std::uint32_t* action;  ///< [run], the one that it takes next.
  std::uint32_t* propensity;

  bool starts;               ///< The learners' memory is all 0, and the batch is only written.
  std::uint32_t blocks;      ///< Of steps, at most.
  std::uint32_t stop_steps;  ///< A run stops once it has either of these.
  std::uint32_t stop_episodes;
  bool counts_episodes;  ///< They are the schedules' time, in place of the steps.

  RecordView record;  ///< From step 0, and only if the runs are stopped by their steps.
  float* recorded_propensity;
};

}  // namespace rollcast::detail
