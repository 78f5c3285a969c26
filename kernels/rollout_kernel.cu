#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <rollcast/detail/device_counts.cuh>
#include <rollcast/detail/observers.hpp>
#include <rollcast/detail/rollout_loop.hpp>

#include "launches.cuh"

namespace rollcast::cuda {
namespace {

/// What each block keeps in shared memory: the table of outcomes, then a counter for each visit.
struct Staging {
  std::uint32_t table_quads = 0;  ///< In units of 16 bytes.
  std::uint32_t counters = 0;

  [[nodiscard]] __host__ __device__ std::size_t bytes() const {
    return table_quads * sizeof(uint4) + counters * sizeof(std::uint32_t);
  }
};

template <class Observer>
constexpr bool kCountsVisits = requires(Observer observer) { observer.counts; };

/// The general loop would spill the registers that a larger block leaves it.
constexpr unsigned kMaxGeneralBlock = 512;

/// A thread for each environment, which stays in registers for the whole launch.
template <bool kPlain, class Observer, bool kStagedTable>
__global__ void __launch_bounds__(kPlain ? kMaxBlock : kMaxGeneralBlock, 1)
    rollout_kernel(const __grid_constant__ detail::RolloutLaunch launch, const Staging staging) {
  constexpr bool kCounts = kCountsVisits<Observer>;
  auto* table = reinterpret_cast<uint4*>(shared_memory());
  auto* counters = reinterpret_cast<std::uint32_t*>(table + staging.table_quads);

  core::Dynamics dynamics = launch.dynamics;
  if constexpr (kStagedTable) {
    const auto* source = reinterpret_cast<const uint4*>(dynamics.outcomes.slots);
    for (unsigned i = threadIdx.x; i < staging.table_quads; i += blockDim.x) table[i] = source[i];
    dynamics.outcomes.slots = reinterpret_cast<const std::uint32_t*>(table);
  }
  Observer observer{};
  if constexpr (kCounts) {
    for (unsigned i = threadIdx.x; i < staging.counters; i += blockDim.x) counters[i] = 0;
    observer.counts = {launch.visits.counts, counters, staging.counters > 0};
  }
  if constexpr (kStagedTable || kCounts) __syncthreads();

  const std::uint32_t env = blockIdx.x * blockDim.x + threadIdx.x;
  if (env < launch.batch.envs) {
    detail::Environments<std::uint32_t, kPlain, Observer> environment;
    environment.open(launch, env);
    environment.advance(launch, dynamics, observer, 0, launch.steps);
    environment.close(launch);
  }

  if constexpr (kCounts) {
    __syncthreads();
    for (unsigned i = threadIdx.x; i < staging.counters; i += blockDim.x) {
      if (counters[i] > 0) add_to(launch.visits.counts + i, counters[i]);
    }
  }
}

/// Stages what fits, and what the steps of a block would read more often than its copy does.
Staging choose_staging(const Device& device, const detail::RolloutLaunch& launch) {
  const std::uint64_t steps_per_block = std::uint64_t{launch.steps} * kWarp * 4;
  Staging staging;
  const auto keep_if_it_pays = [&](std::uint32_t& field, std::uint32_t size) {
    field = size;
    if (size > steps_per_block || staging.bytes() > device.shared_bytes) field = 0;
  };
  const core::AliasView& outcomes = launch.dynamics.outcomes;
  if (outcomes.slot_words == core::kNarrowSlot) {
    keep_if_it_pays(staging.table_quads, outcomes.slot_count);
  }
  keep_if_it_pays(staging.counters, launch.visits.size);
  return staging;
}

/// Blocks grow with their shared memory, so that it leaves a multiprocessor enough threads, and
/// shrink for a small batch, so that every multiprocessor gets some.
unsigned choose_block_size(const Device& device, std::uint32_t envs, const Staging& staging) {
  if (device.block_size > 0) return device.block_size;
  const std::size_t resident = device.shared_bytes / std::max<std::size_t>(staging.bytes(), 1);
  unsigned size = 256;
  while (size < kMaxBlock && size * resident < kMaxBlock) size *= 2;
  const std::size_t blocks_wanted = std::min<std::size_t>(resident, 4) * device.multiprocessors;
  while (size > kWarp && envs / (size / 2) <= blocks_wanted) size /= 2;
  return size;
}

}  // namespace

void advance(const Device& device, const detail::RolloutLaunch& launch) {
  const Staging staging = choose_staging(device, launch);
  const unsigned wanted = choose_block_size(device, launch.batch.envs, staging);
  detail::dispatch(
      launch, DeviceCounts{}, [&]<class Plain, class Observer>(Plain, const Observer&) {
        const auto kernel = staging.table_quads > 0 ? rollout_kernel<Plain::value, Observer, true>
                                                    : rollout_kernel<Plain::value, Observer, false>;
        const unsigned block = std::min(wanted, Plain::value ? kMaxBlock : kMaxGeneralBlock);
        enqueue(device, "launch a rollout", kernel,
                {(launch.batch.envs + block - 1) / block, block, staging.bytes()}, launch, staging);
      });
}

}  // namespace rollcast::cuda
