#include <cstdint>

#include <rollcast/detail/for_each.cuh>
#include <rollcast/detail/narrow.hpp>
#include <rollcast/detail/query_launch.hpp>
#include <rollcast/detail/step_launch.hpp>
#include <rollcast/detail/stepper_work.hpp>

#include "launches.cuh"

namespace rollcast::cuda {
namespace {

struct TakeStep {
  detail::StepLaunch launch;

  __device__ void operator()(std::uint32_t env) const {
    if (launch.run<std::uint32_t>(env)) atomicMax(launch.batch.alarm, 1U);
  }
};

struct AnswerQuery {
  detail::QueryLaunch launch;

  __device__ void operator()(std::uint32_t query) const {
    static_cast<void>(launch.run<std::uint32_t>(query));
  }
};

}  // namespace

void run(detail::Engine& engine, const detail::StepLaunch& launch) {
  detail::cuda_for_each(engine, launch.size(), TakeStep{launch});
}

void run(detail::Engine& engine, const detail::QueryLaunch& launch) {
  detail::cuda_for_each(engine, launch.size(), AnswerQuery{launch});
}

}  // namespace rollcast::cuda

namespace rollcast::detail {

template void cuda_for_each(Engine&, std::uint32_t, const NarrowIndex&);
template void cuda_for_each(Engine&, std::uint32_t, const OpenEnvironment&);
template void cuda_for_each(Engine&, std::uint32_t, const ResetEnvironment&);
template void cuda_for_each(Engine&, std::uint32_t, const WriteActionMask&);

}  // namespace rollcast::detail
