#include "cpu/loops/variant.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {

const Loops kLoops{kLanes, advance, step, query, play, learn};

}  // namespace rollcast::cpu::ROLLCAST_ISA
