// Planted bugs that ASan, UBSan or the emulator itself must catch.
#include <vector>

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include "harness.hpp"

namespace emulator::test {
namespace {

TEST(PlantedBugDeathTest, GlobalMemoryOverrun) {
  const DeviceInts out(63);
  EXPECT_DEATH(run({}, write_indices, out.data()), "heap-buffer-overflow");
}

__global__ void write_shared_indices() { shared_ints()[threadIdx.x] = thread_index(); }

TEST(PlantedBugDeathTest, SharedMemoryOverrun) {
  EXPECT_DEATH(run({.shared_ints = 63}, write_shared_indices), "heap-buffer-overflow");
}

__global__ void store_vector(int* out) { reinterpret_cast<uint4*>(out)->x = 1; }

TEST(PlantedBugDeathTest, MisalignedVector) {
  const DeviceInts out(8);
  EXPECT_DEATH(run({}, store_vector, out.data() + 1), "misaligned address");
}

TEST(PlantedBugDeathTest, HostTouchesDeviceMemory) {
  const DeviceInts out(2);
  EXPECT_DEATH(out.data()[0] = 1, "use-after-poison");
}

TEST(PlantedBugDeathTest, HostPointerAsArgument) {
  std::vector<int> host(64);
  EXPECT_DEATH(run({}, write_indices, host.data()), "a host pointer");
}

#if __has_builtin(__builtin_clear_padding)
struct Output {
  int value;
  int* cell;
};

__global__ void write_output(Output output) { *output.cell = output.value; }

TEST(PlantedBugDeathTest, HostPointerInsideAStruct) {
  std::vector<int> host(64);
  EXPECT_DEATH(run({}, write_output, Output{1, &host[9]}), "a struct with a host");
}
#endif

TEST(PlantedBugDeathTest, CopyInTheWrongDirectionOrPastTheEnd) {
  const DeviceInts device(1);
  std::vector<int> host(2);
  EXPECT_DEATH(cudaMemcpyAsync(host.data(), device.data(), 4, cudaMemcpyHostToDevice),
               "not within device memory");
  EXPECT_DEATH(cudaMemcpyAsync(host.data(), device.data(), 4, cudaMemcpyHostToHost),
               "passed as host memory");
  EXPECT_DEATH(cudaMemcpyAsync(host.data(), device.data(), 8, cudaMemcpyDeviceToHost),
               "not within device memory");
}

TEST(PlantedBugDeathTest, FreeOfWhatWasNotAllocated) {
  const DeviceInts device(2);
  EXPECT_DEATH(cudaFree(device.data() + 1), "not allocated");
}

__global__ void return_before_barrier() {
  if (threadIdx.x >= 50) return;
  __syncthreads();
}

__global__ void shuffle_in_a_branch() {
  if (threadIdx.x % 2 == 0) __shfl_sync(kFullWarp, 1, 0);
}

TEST(PlantedBugDeathTest, DivergentBarrierOrShuffle) {
  EXPECT_DEATH(run({}, return_before_barrier), "others never reach");
  EXPECT_DEATH(run({}, shuffle_in_a_branch), "others never reach");
}

}  // namespace
}  // namespace emulator::test
