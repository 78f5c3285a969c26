#include <cstddef>
#include <cstdint>

#include <rollcast/detail/bandit_loop.hpp>

#include "launches.cuh"

namespace rollcast::cuda {
namespace {

using detail::kRunsPerTile;
static_assert(kRunsPerTile == kWarp, "a warp reads each word of its runs in one transaction");

__device__ void copy_tile(std::uint32_t* to, const std::uint32_t* from, std::uint32_t words) {
  for (std::uint32_t i = threadIdx.x; i < words; i += kRunsPerTile) to[i] = from[i];
}

/// A thread for each run. A block is one warp, so that a few thousand runs reach every
/// multiprocessor, and it may keep its tile in shared memory.
template <bool kStaged>
__global__ void __launch_bounds__(kRunsPerTile)
    bandit_kernel(const __grid_constant__ detail::BanditLaunch launch) {
  using Memory = core::RunMemory<std::uint32_t, kRunsPerTile>;
  const std::uint32_t words = launch.layout.size * kRunsPerTile;
  std::uint32_t* const home = launch.memory + std::size_t{blockIdx.x} * words;
  std::uint32_t* const tile = kStaged ? reinterpret_cast<std::uint32_t*>(shared_memory()) : home;
  if constexpr (kStaged) {
    copy_tile(tile, home, words);
    __syncthreads();
  }
  const std::uint32_t run = blockIdx.x * kRunsPerTile + threadIdx.x;
  if (run < launch.who.envs) core::BanditRuns<Memory>(launch, run, {tile, threadIdx.x}).play();
  if constexpr (kStaged) {
    __syncthreads();
    copy_tile(home, tile, words);
  }
}

}  // namespace

void run(const Device& device, const detail::BanditLaunch& launch) {
  // Staging repays its two copies only over several rounds, and must leave room for a few blocks.
  constexpr std::uint32_t kFewestRounds = 8;
  const std::size_t bytes = std::size_t{launch.layout.size} * kRunsPerTile * sizeof(std::uint32_t);
  const bool staged = launch.rounds >= kFewestRounds && bytes <= device.shared_bytes / 4;
  enqueue(device, "launch a bandit", staged ? bandit_kernel<true> : bandit_kernel<false>,
          {(launch.who.envs - 1) / kRunsPerTile + 1, kRunsPerTile, staged ? bytes : 0}, launch);
}

}  // namespace rollcast::cuda
