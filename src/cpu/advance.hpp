#pragma once

#include <array>
#include <cstdint>

#include <rollcast/core/lanes.hpp>
#include <rollcast/detail/observers.hpp>
#include <rollcast/detail/rollout_loop.hpp>

#include "cpu/loops.hpp"

namespace rollcast::cpu {

/// A record is written across the environments of a step. So when recording, a tile of them
/// advances together, a block of steps at a time, and each array is written in long runs.
template <class W, bool kPlain, class Observer>
__attribute__((flatten, noinline)) void advance_range(const detail::RolloutLaunch& shared_launch,
                                                      core::Range envs, const Observer& observer) {
  constexpr std::uint32_t kLanes = core::LaneTraits<W>::kCount;
  constexpr std::uint32_t kTile = detail::kRecords<Observer> ? 16 : 1;
  // The compiler cannot tell that stores leave the caller's launch alone.
  const detail::RolloutLaunch launch = shared_launch;
  const std::uint32_t stride = kTile > 1 ? core::kStepsPerBlock : launch.steps;

  std::array<detail::Environments<W, kPlain, Observer>, kTile> tile;
  for (std::uint32_t env = envs.begin; env < envs.end; env += kTile * kLanes) {
    const std::uint32_t left = (envs.end - env) / kLanes;
    const std::uint32_t groups = kTile == 1 || left > kTile ? kTile : left;
    for (std::uint32_t i = 0; i < groups; ++i) tile[i].open(launch, env + i * kLanes);
    for (std::uint32_t step = 0; step < launch.steps; step += stride) {
      const std::uint32_t end = launch.steps - step < stride ? launch.steps : step + stride;
      for (std::uint32_t i = 0; i < groups; ++i) {
        tile[i].advance(launch, launch.dynamics, observer, step, end);
      }
    }
    for (std::uint32_t i = 0; i < groups; ++i) tile[i].close(launch);
  }
}

/// For tables far larger than the caches. Returns the environments that are left over.
template <class W, class Observer>
__attribute__((flatten, noinline)) core::Range advance_pairs(
    const detail::RolloutLaunch& shared_launch, core::Range envs, const Observer& observer) {
  constexpr std::uint32_t kLanes = core::LaneTraits<W>::kCount;
  const detail::RolloutLaunch launch = shared_launch;
  std::array<detail::Environments<W, false, Observer>, 2> pair;
  for (; envs.size() >= 2 * kLanes; envs.begin += 2 * kLanes) {
    for (std::uint32_t i = 0; i < 2; ++i) pair[i].open(launch, envs.begin + i * kLanes);
    pair[0].advance_with(pair[1], launch, observer);
    for (auto& group : pair) group.close(launch);
  }
  return envs;
}

template <class W>
void advance(const detail::RolloutLaunch& launch, core::Range envs, const VisitTable& visits) {
  detail::dispatch(launch, detail::HostCounts<W>{visits},
                   [&]<class Observer>(auto plain, const Observer& observer) {
                     if constexpr (core::LaneTraits<W>::kCount > 1 && !detail::kRecords<Observer> &&
                                   !detail::kIsTaught<Observer>) {
                       if (launch.dynamics.outcomes.distant && launch.dynamics.rules == nullptr) {
                         envs = advance_pairs<W>(launch, envs, observer);
                       }
                     }
                     advance_range<W, decltype(plain)::value>(launch, envs, observer);
                   });
}

/// For launches that take each group of lanes one step.
template <class W, bool kPlain, class Launch>
__attribute__((flatten, noinline)) bool run_groups_as(const Launch& shared_launch,
                                                      core::Range range) {
  const Launch launch = shared_launch;
  bool refused = false;
  for (std::uint32_t i = range.begin; i < range.end; i += core::LaneTraits<W>::kCount) {
    refused = launch.template run<W, kPlain>(i) || refused;
  }
  return refused;
}

template <class W, class Launch>
bool run_groups(const Launch& launch, core::Range range) {
  return launch.plain() ? run_groups_as<W, true>(launch, range)
                        : run_groups_as<W, false>(launch, range);
}

}  // namespace rollcast::cpu
