#pragma once

#include <cstdint>

#include <rollcast/detail/learning_loop.hpp>

namespace rollcast::cpu {

template <class W, template <class> class Agent>
__attribute__((flatten, noinline)) void learn_runs_as(const detail::LearningLaunch& shared_launch,
                                                      core::Range runs) {
  // The compiler cannot tell that stores leave the caller's launch alone.
  const detail::LearningLaunch launch = shared_launch;
  for (std::uint32_t run = runs.begin; run < runs.end; run += core::LaneTraits<W>::kCount) {
    detail::LearningRuns<W, Agent>::learn(launch, run);
  }
}

template <class W>
void learn_runs(const detail::LearningLaunch& launch, core::Range runs) {
  if (launch.learner.plans) return learn_runs_as<W, core::RMaxAgent>(launch, runs);
  learn_runs_as<W, core::TdAgent>(launch, runs);
}

}  // namespace rollcast::cpu
