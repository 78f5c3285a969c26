#include "cpu/advance.hpp"
#include "cpu/loops.hpp"
#include "cpu/simd_lanes.hpp"
#include "cpu/simd_memory.hpp"
#include "cpu/simd_philox.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {
namespace {

void advance_and_flush(const detail::RolloutLaunch& launch, core::Range envs,
                       const VisitTable& visits) {
  advance<Words>(launch, envs, visits);
  hwy::FlushStream();
}

}  // namespace

const Loops kLoops{.lanes = kLanes,
                   .advance = advance_and_flush,
                   .step = run_groups<Words>,
                   .query = run_groups<Words>};

}  // namespace rollcast::cpu::ROLLCAST_ISA
