#include "solve/packed.hpp"

#include "cpu/host_engine.hpp"

namespace rollcast::exact {

std::uint32_t solve_packed(const Context& context, const core::ValueTask<core::BestAction>& task,
                           core::Range instances, core::Accuracy* results) {
  if (context.backend() == Backend::kReference) return 0;
#ifdef ROLLCAST_X86_LOOPS
  if (cpu::instruction_set_of(*context.engine()) != "scalar") {
    return cpu::avx2::solve_packed(task, instances, results);
  }
#endif
  return cpu::scalar::solve_packed(task, instances, results);
}

}  // namespace rollcast::exact
