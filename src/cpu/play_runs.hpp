#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/detail/bandit_loop.hpp>

namespace rollcast::cpu {

/// Each group of lanes has a tile of its own.
template <class W>
__attribute__((flatten)) void play_runs(const detail::BanditLaunch& shared_launch,
                                        core::Range runs) {
  constexpr std::uint32_t kLanes = core::LaneTraits<W>::kCount;
  // The compiler cannot tell that stores leave the caller's launch alone.
  const detail::BanditLaunch launch = shared_launch;
  for (std::uint32_t run = runs.begin; run < runs.end; run += kLanes) {
    std::uint32_t* tile = launch.memory + std::size_t{run} * launch.layout.size;
    core::BanditRuns<core::RunMemory<W, kLanes>>(launch, run, {tile, 0}).play();
  }
}

}  // namespace rollcast::cpu
