// Planted races that TSan must catch.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include "harness.hpp"

namespace emulator::test {
namespace {

class PlantedRaceDeathTest : public testing::Test {
 protected:
  // TSan takes fibers for threads, and a process with threads cannot simply fork.
  PlantedRaceDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  void expect_race(void (*kernel)(int*), unsigned blocks = 1) {
    const DeviceInts out(64);
    EXPECT_DEATH(run({.blocks = blocks, .shared_ints = 64}, kernel, out.data()), "data race");
  }
};

TEST_F(PlantedRaceDeathTest, NoBarrierAfterStaging) {
  expect_race([](int* out) {
    shared_ints()[threadIdx.x] = 1;
    out[threadIdx.x] = shared_ints()[63 - threadIdx.x];
  });
}

TEST_F(PlantedRaceDeathTest, NoBarrierBeforeReuse) {
  expect_race([](int* out) {
    for (int pass = 0; pass < 2; ++pass) {
      shared_ints()[threadIdx.x] = pass;
      __syncthreads();
      out[threadIdx.x] = shared_ints()[63 - threadIdx.x];
    }
  });
}

TEST_F(PlantedRaceDeathTest, WarpBarrierBetweenWarps) {
  expect_race([](int* out) {
    shared_ints()[threadIdx.x] = 1;
    __syncwarp();
    out[threadIdx.x] = shared_ints()[threadIdx.x ^ 32];
  });
}

TEST_F(PlantedRaceDeathTest, ShuffleAsBarrier) {
  expect_race([](int* out) {
    shared_ints()[threadIdx.x] = 1;
    __shfl_sync(kFullWarp, 1, 0);
    out[threadIdx.x] = shared_ints()[threadIdx.x ^ 1];
  });
}

TEST_F(PlantedRaceDeathTest, BlocksAddWithoutAtomics) {
  expect_race(
      [](int* out) {
        __syncthreads();
        if (threadIdx.x == 0) ++out[0];
        __syncthreads();
      },
      /*blocks=*/2);
}

}  // namespace
}  // namespace emulator::test
