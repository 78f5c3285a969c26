// Correct kernels get CUDA's answers and no report; refused calls get CUDA's error codes.
#include <cstdint>
#include <vector>

#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include "harness.hpp"

namespace emulator::test {
namespace {

__global__ void sum_indices_twice(int* total) {
  for (int pass = 0; pass < 2; ++pass) {
    int sum = thread_index();
    for (unsigned delta = 16; delta > 0; delta /= 2) sum += __shfl_down_sync(kFullWarp, sum, delta);
    if (lane() == 0) shared_ints()[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(total, shared_ints()[0] + shared_ints()[1]);
    __syncthreads();
  }
}

TEST(Kernel, ReducesAcrossWarpsBlocksAndLaunches) {
  const DeviceInts total(1);
  for (int launches = 1; launches <= 2; ++launches) {
    ASSERT_EQ(run({.blocks = 3, .shared_ints = 2}, sum_indices_twice, total.data()), cudaSuccess);
    EXPECT_EQ(total.to_host()[0], launches * 3 * 2 * (63 * 64 / 2));
  }
}

__global__ void read_other_lanes(int* out) {
  out += std::size_t{4} * threadIdx.x;
  out[0] = static_cast<int>(__shfl_sync(kFullWarp, 1.0 * threadIdx.x, 5));
  out[1] = __shfl_xor_sync(kFullWarp, thread_index(), 3);
  out[2] = __shfl_down_sync(kFullWarp, thread_index(), 2);
  shared_ints()[threadIdx.x] = thread_index();
  __syncwarp();
  out[3] = shared_ints()[threadIdx.x ^ 1];
}

TEST(Kernel, ExchangesValuesWithinEachWarp) {
  std::vector<int> expected;
  for (int t = 0; t < 64; ++t) {
    expected.insert(expected.end(), {t < 32 ? 5 : 37, t ^ 3, t % 32 < 30 ? t + 2 : t, t ^ 1});
  }
  const DeviceInts out(expected.size());
  run({.shared_ints = 64}, read_other_lanes, out.data());
  EXPECT_EQ(out.to_host(), expected);
}

struct Extremes {
  std::int16_t offset;  // Leaves padding for the search for host pointers.
  int* lowest;
  int* highest;
};

__global__ void __launch_bounds__(64) find_extremes(const __grid_constant__ Extremes extremes) {
  atomicMin(extremes.lowest, thread_index() + extremes.offset);
  atomicMax(extremes.highest, thread_index() + extremes.offset);
}

TEST(Kernel, TakesAStructAndAPartialWarp) {
  const DeviceInts out(2);
  run({.threads = 33}, find_extremes, Extremes{-7, out.data(), out.data() + 1});
  EXPECT_EQ(out.to_host(), (std::vector{-7, 25}));
}

TEST(Thrust, ReadsDeviceMemoryDuringAnAccess) {
  const DeviceInts indices(64);
  const DeviceAccess access;
  run({}, write_indices, indices.data());
  EXPECT_EQ(thrust::reduce(thrust::device, indices.data(), indices.data() + 64), 63 * 64 / 2);
}

TEST(Runtime, CopiesInEveryDirection) {
  const int sent = 42;
  int staged = 0;
  const DeviceInts device(2);
  cudaMemcpyAsync(&staged, &sent, sizeof sent, cudaMemcpyHostToHost);
  cudaMemcpyAsync(device.data(), &staged, sizeof sent, cudaMemcpyHostToDevice);
  cudaMemcpyAsync(device.data() + 1, device.data(), sizeof sent, cudaMemcpyDeviceToDevice);
  EXPECT_EQ(device.to_host(), (std::vector{42, 42}));
}

TEST(Runtime, ReportsRunningOutOfMemoryOnce) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, std::size_t{1} << 40), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

__global__ void do_nothing() {}

TEST(Runtime, RefusesImpossibleShapes) {
  EXPECT_EQ(run({.blocks = 0}, do_nothing), cudaErrorInvalidConfiguration);
  EXPECT_EQ(run({.threads = 1025}, do_nothing), cudaErrorInvalidConfiguration);
}

TEST(Runtime, GivesMuchSharedMemoryOnlyToKernelsThatOptIn) {
  const auto opt_in = [](int bytes) {
    return cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  };
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, 0);
  const auto limit = static_cast<int>(properties.sharedMemPerBlockOptin);

  EXPECT_EQ(run({.shared_ints = 20'000}, do_nothing), cudaErrorInvalidValue);
  EXPECT_EQ(opt_in(limit + 1), cudaErrorInvalidValue);
  EXPECT_EQ(opt_in(limit), cudaSuccess);
  EXPECT_EQ(run({.shared_ints = 20'000}, do_nothing), cudaSuccess);
}

}  // namespace
}  // namespace emulator::test
