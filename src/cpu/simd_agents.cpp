#include "cpu/learn_runs.hpp"
#include "cpu/loops.hpp"
#include "cpu/play_runs.hpp"
#include "cpu/simd_floats.hpp"
#include "cpu/simd_memory.hpp"
#include "cpu/simd_philox.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {
namespace {

void learn_and_flush(const detail::LearningLaunch& launch, core::Range runs) {
  learn_runs<Words>(launch, runs);
  hwy::FlushStream();
}

}  // namespace

const AgentLoops kLoops{.play = play_runs<Words>, .learn = learn_and_flush};

}  // namespace rollcast::cpu::ROLLCAST_ISA
