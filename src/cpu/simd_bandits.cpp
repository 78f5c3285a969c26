#include "cpu/loops.hpp"
#include "cpu/play_runs.hpp"
#include "cpu/simd_floats.hpp"
#include "cpu/simd_memory.hpp"
#include "cpu/simd_philox.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {

const BanditLoops kLoops{.play = play_runs<Words>};

}  // namespace rollcast::cpu::ROLLCAST_ISA
