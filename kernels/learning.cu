#include <cstdint>

#include <rollcast/detail/for_each.cuh>
#include <rollcast/detail/learning_loop.hpp>

#include "launches.cuh"

namespace rollcast::cuda {
namespace {

/// A thread for each run, which reads a cell's four values in one transaction.
template <template <class> class Agent>
struct Learn {
  detail::LearningLaunch launch;

  __device__ void operator()(std::uint32_t run) const {
    detail::LearningRuns<std::uint32_t, Agent>::learn(launch, run);
  }
};

}  // namespace

void run(detail::Engine& engine, const detail::LearningLaunch& launch) {
  if (launch.learner.plans) {
    detail::cuda_for_each(engine, launch.batch.envs, Learn<core::RMaxAgent>{launch});
  } else {
    detail::cuda_for_each(engine, launch.batch.envs, Learn<core::TdAgent>{launch});
  }
}

}  // namespace rollcast::cuda
