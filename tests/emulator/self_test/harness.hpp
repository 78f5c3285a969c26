#pragma once

#include <cstddef>
#include <vector>

#include <cuda_runtime.h>

namespace emulator::test {

inline constexpr unsigned kFullWarp = ~0U;

/// Zeroed device memory.
class DeviceInts {
 public:
  explicit DeviceInts(std::size_t size) : size_(size) {
    cudaMalloc(&data_, bytes());
    cudaMemsetAsync(data_, 0, bytes());
  }
  ~DeviceInts() { cudaFree(data_); }
  DeviceInts(const DeviceInts&) = delete;
  DeviceInts& operator=(const DeviceInts&) = delete;

  [[nodiscard]] int* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(int); }

  [[nodiscard]] std::vector<int> to_host() const {
    std::vector<int> host(size_);
    cudaMemcpyAsync(host.data(), data_, bytes(), cudaMemcpyDeviceToHost);
    return host;
  }

 private:
  int* data_ = nullptr;
  std::size_t size_;
};

struct Shape {
  unsigned blocks = 1;
  unsigned threads = 64;
  std::size_t shared_ints = 0;
};

template <class Kernel, class... Arguments>
cudaError_t run(Shape shape, Kernel kernel, Arguments... arguments) {
  const cudaLaunchConfig_t config{shape.blocks, shape.threads, shape.shared_ints * sizeof(int)};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ inline int* shared_ints() { return reinterpret_cast<int*>(dynamic_shared_memory()); }
__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }

__global__ inline void write_indices(int* out) { out[threadIdx.x] = thread_index(); }

}  // namespace emulator::test
