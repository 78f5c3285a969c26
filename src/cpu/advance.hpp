#pragma once

#include <array>
#include <cstdint>

#include <rollcast/core/lanes.hpp>
#include <rollcast/detail/observers.hpp>
#include <rollcast/detail/rollout_loop.hpp>

#include "cpu/loops.hpp"

namespace rollcast::cpu {

template <class W>
struct HostCounts {
  VisitTable table;

  ROLLCAST_INLINE void add(const W& index, const core::Mask<W>& active) const {
    using core::for_each_lane;
    using core::select;
    constexpr std::uint32_t kNone = ~0U;
    const VisitTable to = table;
    const W copy = core::LaneTraits<W>::generate([](std::uint32_t lane) { return lane; });
    const W counter = (index << to.copy_bits) + (copy & W((1U << to.copy_bits) - 1));
    const W counted = select(active, counter, W(kNone));
    if (to.shared) {
      for_each_lane(counted, [&](std::uint32_t /*lane*/, std::uint32_t at) {
        if (at != kNone) __atomic_fetch_add(to.counts + at, 1, __ATOMIC_RELAXED);
      });
    } else {
      // A private table has spare counters before it, which take the place of a branch.
      const W spared = select(active, counter + W(kSpareCounters), copy);
      for_each_lane(spared, [&](std::uint32_t /*lane*/, std::uint32_t at) { ++to.counts[at]; });
    }
  }
};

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

template <class W>
void advance(const detail::RolloutLaunch& launch, core::Range envs, const VisitTable& visits) {
  detail::dispatch(launch, HostCounts<W>{visits}, [&](auto plain, const auto& observer) {
    advance_range<W, decltype(plain)::value>(launch, envs, observer);
  });
}

/// For launches that take each group of lanes one step.
template <class W, class Launch>
__attribute__((flatten)) bool run_groups(const Launch& shared_launch, core::Range range) {
  const Launch launch = shared_launch;
  bool refused = false;
  for (std::uint32_t i = range.begin; i < range.end; i += core::LaneTraits<W>::kCount) {
    refused = launch.template run<W>(i) || refused;
  }
  return refused;
}

}  // namespace rollcast::cpu
