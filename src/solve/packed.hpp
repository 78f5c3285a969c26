#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/value_task.hpp>

#include "solve/request.hpp"

namespace rollcast::exact {

/// A quicker way for the host to the bits of `task`, for instances with rows of similar lengths.
/// Each is repacked so that a SIMD lane backs up a state.
/// Solves `instances` in order until one does not suit it, and returns how many it has solved.
[[nodiscard]] std::uint32_t solve_packed(const Context& context,
                                         const core::ValueTask<core::BestAction>& task,
                                         core::Range instances, core::Accuracy* results,
                                         const Pace& pace);

/// Zeroed memory for packed rows, which lasts until the next `take`.
class PackedRoom {
 public:
  PackedRoom(const Context& context, unsigned threads);

  /// Null if the threads that may ask at once would take too much of the machine's memory.
  [[nodiscard]] std::byte* take(std::size_t bytes);

 private:
  const Context* context_;
  double most_bytes_;
  Buffer<std::byte> memory_;
};

}  // namespace rollcast::exact

// What it calls: with the vectors that every processor has, and with wider ones.
namespace rollcast::exact::scalar {
std::uint32_t solve_packed(const core::ValueTask<core::BestAction>& task, core::Range instances,
                           core::Accuracy* results, const Pace& pace, PackedRoom& room);
}
namespace rollcast::exact::avx2 {
std::uint32_t solve_packed(const core::ValueTask<core::BestAction>& task, core::Range instances,
                           core::Accuracy* results, const Pace& pace, PackedRoom& room);
}
