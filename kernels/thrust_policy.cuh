#pragma once

#include <thrust/execution_policy.h>

#include <rollcast/detail/device.cuh>

#include "scratch.cuh"

namespace rollcast::cuda {

/// Calls `run` with the Thrust policy for the device's stream.
template <class Run>
auto with_thrust([[maybe_unused]] const Device& device, [[maybe_unused]] Scratch& scratch,
                 const Run& run) {
#ifdef __CUDACC__
  return run(thrust::cuda::par(scratch).on(device.stream));
#else
  const emulator::DeviceAccess access;
  return run(thrust::device);
#endif
}

}  // namespace rollcast::cuda
