#include <cstdint>

#include "cpu/advance.hpp"
#include "cpu/loops.hpp"

namespace rollcast::cpu::scalar {

const Loops kLoops{.lanes = 1,
                   .advance = advance<std::uint32_t>,
                   .step = run_groups<std::uint32_t>,
                   .query = run_groups<std::uint32_t>};

}  // namespace rollcast::cpu::scalar
