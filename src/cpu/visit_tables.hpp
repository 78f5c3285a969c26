#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <omp.h>

#include <rollcast/detail/rollout_launch.hpp>

#include "cpu/loops.hpp"

namespace rollcast::cpu {

/// Gives each thread of a launch a table of its own to count in. Where clearing and merging those
/// would cost more than the steps, threads add to the launch's table atomically instead.
class VisitTables {
 public:
  VisitTables(const detail::RolloutLaunch& launch, unsigned threads)
      : visits_(launch.visits), copy_bits_(visits_.size <= kFitsCacheFourTimes ? 2 : 0) {
    const std::uint64_t work = std::uint64_t{launch.batch.envs} * launch.steps;
    const std::uint64_t counters = std::uint64_t{visits_.size} * threads;
    if (visits_.counts != nullptr && counters <= work && counters <= kMaxPrivateCounters) {
      own_.resize(threads);
    }
  }

  [[nodiscard]] VisitTable of_this_thread() {
    if (own_.empty()) return {.counts = visits_.counts, .shared = true};
    // The launch may run alone, inside a parallel region of the caller's.
    std::vector<std::uint64_t>& table = own_[omp_get_thread_num() % own_.size()];
    table.resize(detail::kSpareCounters + (std::size_t{visits_.size} << copy_bits_));
    return {.counts = table.data(), .copy_bits = copy_bits_};
  }

  void merge() const {
    for (const std::vector<std::uint64_t>& table : own_) {
      for (std::size_t i = detail::kSpareCounters; i < table.size(); ++i) {
        visits_.counts[(i - detail::kSpareCounters) >> copy_bits_] += table[i];
      }
    }
  }

 private:
  static constexpr std::uint32_t kFitsCacheFourTimes = 512;
  static constexpr std::uint64_t kMaxPrivateCounters = 1U << 24;

  detail::VisitView visits_;
  std::uint32_t copy_bits_;
  std::vector<std::vector<std::uint64_t>> own_;
};

}  // namespace rollcast::cpu
