// What nvcc gives to device code.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <cuda_runtime_api.h>

// Outside nvcc, the toolkit defines __global__, __device__ and __host__ as nothing. It does the
// same to __shared__, which would silently give each thread a copy of its own.
#undef __shared__
#undef __grid_constant__
#undef __launch_bounds__
#define __grid_constant__
#define __launch_bounds__(...)

extern constinit dim3 threadIdx, blockIdx, blockDim, gridDim;
inline constexpr int warpSize = 32;

void __syncthreads();
void __syncwarp(unsigned mask = ~0U);

namespace emulator {

inline unsigned lane() { return threadIdx.x % warpSize; }

/// Waits for the whole warp, and returns the `bits` that `source_lane` passed.
std::uint64_t shuffle_bits(unsigned mask, std::uint64_t bits, unsigned source_lane);

/// Replaces `*address` by `change(*address)` and returns the old value. It is relaxed, as CUDA's
/// atomics are, so it hides no race from TSan.
template <class T, class Change>
T update_atomically(T* address, Change change) {
  const std::atomic_ref<T> target(*address);
  T old = target.load(std::memory_order_relaxed);
  while (!target.compare_exchange_weak(old, change(old), std::memory_order_relaxed)) {
  }
  return old;
}

}  // namespace emulator

template <class T>
T __shfl_sync(unsigned mask, T value, int source_lane) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulator::shuffle_bits(mask, bits, static_cast<unsigned>(source_lane) % warpSize);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask) {
  return __shfl_sync(mask, value, static_cast<int>(emulator::lane()) ^ lane_mask);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned delta) {
  const unsigned lane = emulator::lane();
  return __shfl_sync(mask, value, static_cast<int>(lane + delta < warpSize ? lane + delta : lane));
}

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return emulator::update_atomically(address, [value](T old) { return old + value; });
}

template <class T>
T atomicMin(T* address, std::type_identity_t<T> value) {
  return emulator::update_atomically(address, [value](T old) { return std::min(old, value); });
}

template <class T>
T atomicMax(T* address, std::type_identity_t<T> value) {
  return emulator::update_atomically(address, [value](T old) { return std::max(old, value); });
}
