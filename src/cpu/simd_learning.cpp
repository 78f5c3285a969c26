#include "cpu/learn_runs.hpp"
#include "cpu/simd_floats.hpp"
#include "cpu/simd_memory.hpp"
#include "cpu/simd_philox.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {

void learn(const detail::LearningLaunch& launch, core::Range runs) {
  learn_runs<Words>(launch, runs);
  hwy::FlushStream();
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
