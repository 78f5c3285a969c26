#include "solve/packed.hpp"

#include "cpu/host_engine.hpp"

namespace rollcast::exact {

std::uint32_t solve_packed(const Context& context, const core::ValueTask<core::BestAction>& task,
                           core::Range instances, core::Accuracy* results, const Pace& pace) {
  if (context.backend() == Backend::kReference || context.backend() == Backend::kCuda) return 0;
  PackedRoom room(context, pace.threads);
#ifdef ROLLCAST_X86_LOOPS
  if (cpu::instruction_set_of(*context.engine()) != "scalar") {
    return avx2::solve_packed(task, instances, results, pace, room);
  }
#endif
  return scalar::solve_packed(task, instances, results, pace, room);
}

PackedRoom::PackedRoom(const Context& context, unsigned threads)
    : context_(&context),
      most_bytes_(static_cast<double>(context.engine()->memory_size()) / 8 * threads /
                  context.threads()) {}

std::byte* PackedRoom::take(std::size_t bytes) {
  if (static_cast<double>(bytes) > most_bytes_) return nullptr;
  memory_ = {};
  memory_ = {*context_, bytes};
  memory_.zero();
  return memory_.data();
}

}  // namespace rollcast::exact
