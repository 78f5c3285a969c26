#pragma once

#include <cstdint>

#include <rollcast/core/bandit/views.hpp>
#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/philox.hpp>

namespace rollcast::detail {

/// On CUDA, this many runs share a tile of memory, which is allocated for a multiple of them.
inline constexpr std::uint32_t kRunsPerTile = 32;

/// Each run's sums over its rounds.
struct BanditSums {
  double* pseudo_regret;
  double* reward;
  double* best_reward;  ///< What the best arms would pay on average.
  std::uint32_t* best_pulls;
};

/// Where a launch writes its rounds, as [round][run] from its first. Any may be null.
struct BanditRecord {
  std::uint32_t* context = nullptr;
  std::uint32_t* arm = nullptr;
  std::uint32_t* best_arm = nullptr;
  float* reward = nullptr;
  float* pseudo_regret = nullptr;
  float* propensity = nullptr;
};

/// Where a launch leaves how things stand after it, as [run][entry]. Any may be null.
struct BanditOutlook {
  std::uint32_t* context = nullptr;
  float* features = nullptr;
  float* means = nullptr;
  std::uint32_t* pulls = nullptr;
};

/// All that a back end needs to take runs through some rounds. Pointers are in its memory.
struct BanditLaunch {
  core::BanditView bandit;
  core::AgentView agent;
  core::RunLayout layout;
  core::Population who;  ///< A run is a replica.
  core::PhiloxKey key;
  std::uint32_t* memory;  ///< Its order is the back end's own.
  BanditSums sums;
  std::uint32_t* refused;  ///< [run], the first given arm that was out of range, or else 0.

  bool starts;  ///< The memory and the sums are 0, and the runs are yet to be set up.
  std::uint32_t first_round;
  std::uint32_t rounds;
  BanditRecord record;
  BanditOutlook outlook;
};

}  // namespace rollcast::detail
