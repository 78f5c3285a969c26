#include <cstddef>
#include <cstdint>

#include <rollcast/detail/bandit_loop.hpp>

#include "cpu/loops/variant.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {

/// Each group of lanes has a tile of its own.
__attribute__((flatten)) void play(const detail::BanditLaunch& launch, core::Range runs) {
  // The compiler cannot tell that stores leave the caller's launch alone.
  const detail::BanditLaunch own = launch;
  for (std::uint32_t run = runs.begin; run < runs.end; run += kLanes) {
    std::uint32_t* tile = own.memory + std::size_t{run} * own.layout.size;
    core::BanditRuns<core::RunMemory<Words, kLanes>>(own, run, {tile, 0}).play();
  }
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
