#pragma once

#include <cstdint>

#include <cuda_runtime.h>

// How a kernel counts visits.
namespace rollcast::cuda {

__device__ inline void add_to(std::uint64_t* count, std::uint32_t amount) {
  atomicAdd(reinterpret_cast<unsigned long long*>(count), amount);
}

struct DeviceCounts {
  std::uint64_t* global = nullptr;
  std::uint32_t* staged = nullptr;
  bool is_staged = false;

  __device__ void add(std::uint32_t index, bool active = true) const {
    if (!active) return;
    if (is_staged) {
      atomicAdd(staged + index, 1U);
    } else {
      add_to(global + index, 1);
    }
  }
};

}  // namespace rollcast::cuda
