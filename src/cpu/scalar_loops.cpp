#include <cstdint>

#include "cpu/advance.hpp"
#include "cpu/loops.hpp"

namespace rollcast::cpu::scalar {

const Loops kLoops{.lanes = 1, .advance = advance<std::uint32_t>};

}  // namespace rollcast::cpu::scalar
