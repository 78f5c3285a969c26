#include <cstdint>

#include "cpu/advance.hpp"
#include "cpu/learn_runs.hpp"
#include "cpu/loops.hpp"
#include "cpu/play_runs.hpp"

namespace rollcast::cpu::scalar {

const Loops kLoops{.lanes = 1,
                   .advance = advance<std::uint32_t>,
                   .step = run_groups<std::uint32_t>,
                   .query = run_groups<std::uint32_t>};

const AgentLoops kAgentLoops{.play = play_runs<std::uint32_t>, .learn = learn_runs<std::uint32_t>};

}  // namespace rollcast::cpu::scalar
