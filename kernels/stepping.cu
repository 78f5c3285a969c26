#include <cstdint>

#include <rollcast/detail/query_launch.hpp>
#include <rollcast/detail/step_launch.hpp>
#include <rollcast/detail/stepper_work.hpp>

#include "for_each.cuh"
#include "launches.cuh"

namespace rollcast::cuda {
namespace {

template <class Launch>
struct OneLane {
  Launch launch;

  __device__ void operator()(std::uint32_t i) const {
    static_cast<void>(launch.template run<std::uint32_t>(i));
  }
};

}  // namespace

void run(detail::Engine& engine, const detail::StepLaunch& launch) {
  detail::cuda_for_each(engine, launch.size(), OneLane<detail::StepLaunch>{launch});
}

void run(detail::Engine& engine, const detail::QueryLaunch& launch) {
  detail::cuda_for_each(engine, launch.size(), OneLane<detail::QueryLaunch>{launch});
}

}  // namespace rollcast::cuda

namespace rollcast::detail {

template void cuda_for_each(Engine&, std::uint32_t, const OpenEnvironment&);
template void cuda_for_each(Engine&, std::uint32_t, const ResetEnvironment&);
template void cuda_for_each(Engine&, std::uint32_t, const WriteActionMask&);

}  // namespace rollcast::detail
