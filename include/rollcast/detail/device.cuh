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
