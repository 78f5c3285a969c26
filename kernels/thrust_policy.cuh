#pragma once

#include <cstddef>
#include <string>

#include <thrust/execution_policy.h>
#include <thrust/system_error.h>

#include <rollcast/detail/device.cuh>

#include "memory_pool.cuh"

namespace rollcast::cuda {

/// An allocator for Thrust's temporaries, which only the device's stream uses.
struct Scratch {
  using value_type = char;

  const Device* device;

  [[nodiscard]] char* allocate(std::size_t bytes) const {
    return static_cast<char*>(cuda::allocate(*device, bytes));
  }
  void deallocate(char* memory, std::size_t /*bytes*/) const {
    cudaFreeAsync(memory, device->stream);
  }
};

/// Calls `run` with the Thrust policy for the device's stream. It waits only for what it returns.
template <class Run>
auto with_thrust(const Device& device, const Run& run) {
  const CurrentDevice current(device.number);
#ifdef __CUDACC__
  Scratch scratch{&device};
  try {
    return run(thrust::cuda::par_nosync(scratch).on(device.stream));
  } catch (const thrust::system_error& error) {
    cudaGetLastError();
    throw Error(std::string("CUDA failed: ") + error.what());
  }
#else
  const emulator::DeviceAccess access;
  return run(thrust::device);
#endif
}

}  // namespace rollcast::cuda
