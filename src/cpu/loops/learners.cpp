#include <cstdint>

#include <rollcast/detail/learning_loop.hpp>

#include "cpu/loops/variant.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {
namespace {

template <template <class> class Agent>
__attribute__((flatten, noinline)) void learn_as(const detail::LearningLaunch& shared_launch,
                                                 core::Range runs) {
  // The compiler cannot tell that stores leave the caller's launch alone.
  const detail::LearningLaunch launch = shared_launch;
  for (std::uint32_t run = runs.begin; run < runs.end; run += kLanes) {
    detail::LearningRuns<Words, Agent>::learn(launch, run);
  }
}

}  // namespace

void learn(const detail::LearningLaunch& launch, core::Range runs) {
  if (launch.learner.plans) return learn_as<core::RMaxAgent>(launch, runs);
  learn_as<core::TdAgent>(launch, runs);
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
