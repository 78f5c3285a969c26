#pragma once

#include <cstddef>
#include <string>

#include <cuda_runtime.h>

#include <rollcast/detail/engine.hpp>
#include <rollcast/error.hpp>

namespace rollcast::cuda {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kMaxBlock = 1024;

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next, unrelated call would report it again.
  if (status == cudaErrorMemoryAllocation)
    throw Error(std::string("out of GPU memory: CUDA failed to ") + doing);
  throw Error(std::string("CUDA failed to ") + doing + ": " + cudaGetErrorString(status));
}

/// What launch code needs to know of a GPU.
struct Device {
  int number;
  cudaStream_t stream;
  unsigned multiprocessors;
  std::size_t memory_bytes;
  std::size_t shared_bytes;  ///< The most that a block may opt in to.
  unsigned block_size;       ///< The user's choice, or 0.
};

/// `engine` is that of a CUDA context.
const Device& device_of(detail::Engine& engine);

/// Makes a device current for a scope, and leaves the caller's choice as it was.
class CurrentDevice {
 public:
  explicit CurrentDevice(int device) {
    check(cudaGetDevice(&previous_), "find the current device");
    check(cudaSetDevice(device), "select the device");
  }
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice() { cudaSetDevice(previous_); }

 private:
  int previous_ = 0;
};

struct LaunchShape {
  unsigned blocks;
  unsigned block_size;
  std::size_t shared_bytes = 0;
};

/// Enqueues `kernel` on the device's stream. The device must be current.
template <class... Parameters, class... Arguments>
void enqueue(const Device& device, const char* doing, void (*kernel)(Parameters...),
             LaunchShape shape, const Arguments&... arguments) {
  constexpr std::size_t kSharedWithoutAsking = std::size_t{48} << 10;
  if (shape.shared_bytes > kSharedWithoutAsking) {
    // Always the most, since another thread may be about to launch the same kernel.
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(device.shared_bytes)),
          "opt in to shared memory");
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(shape.blocks);
  config.blockDim = dim3(shape.block_size);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = device.stream;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), doing);
}

/// The block's dynamic shared memory, aligned to 16 bytes.
__device__ inline std::byte* shared_memory() {
#ifdef __CUDACC__
  extern __shared__ __align__(16) std::byte memory[];
  return memory;
#else
  return emulator::dynamic_shared_memory();
#endif
}

}  // namespace rollcast::cuda
