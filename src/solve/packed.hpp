#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/context.hpp>
#include <rollcast/core/value_task.hpp>

namespace rollcast::exact {

/// Beyond this the packed rows leave the cache, and gain little.
inline constexpr std::size_t kMostPackedTerms = 1U << 20;

/// About how many times quicker packed sweeps are.
inline constexpr std::uint32_t kPackedGain = 2;

/// A quicker way for a host thread to the bits of `task`, for instances that fit its cache and have
/// rows of similar lengths. Each is repacked so that a SIMD lane backs up a state.
/// Solves `instances` in order until one does not suit it, and returns how many it has solved.
[[nodiscard]] std::uint32_t solve_packed(const Context& context,
                                         const core::ValueTask<core::BestAction>& task,
                                         core::Range instances, core::Accuracy* results);

}  // namespace rollcast::exact

// What it calls: with the vectors that every processor has, and with wider ones.
namespace rollcast::cpu::scalar {
std::uint32_t solve_packed(const core::ValueTask<core::BestAction>& task, core::Range instances,
                           core::Accuracy* results);
}
namespace rollcast::cpu::avx2 {
std::uint32_t solve_packed(const core::ValueTask<core::BestAction>& task, core::Range instances,
                           core::Accuracy* results);
}
