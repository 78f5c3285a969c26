#include <algorithm>
#include <array>
#include <cstdint>

#include <rollcast/core/lanes.hpp>
#include <rollcast/detail/observers.hpp>
#include <rollcast/detail/rollout_loop.hpp>

#include "cpu/loops/staged_record.hpp"
#include "cpu/loops/variant.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {
namespace {

/// SIMD groups with fewer lanes only take the few environments that wider ones leave, which repay
/// neither staging nor pairing.
constexpr std::uint32_t kWide = 32;

template <bool kPlain, class Observer>
__attribute__((flatten, noinline)) void advance_range(const detail::RolloutLaunch& shared_launch,
                                                      core::Range envs, const Observer& observer) {
  // The compiler cannot tell that stores leave the caller's launch alone.
  const detail::RolloutLaunch launch = shared_launch;
  for (std::uint32_t env = envs.begin; env < envs.end; env += kLanes) {
    detail::Environments<Words, kPlain, Observer> group;
    group.open(launch, env);
    group.advance(launch, launch.dynamics, observer, 0, launch.steps);
    group.close(launch);
  }
}

/// A record lies across the environments of a step, so a tile of them advances together.
template <bool kPlain>
__attribute__((flatten, noinline)) void record_range(const detail::RolloutLaunch& shared_launch,
                                                     core::Range envs) {
  constexpr std::uint32_t kTile = StagedRecord::kEnvs;
  const detail::RolloutLaunch launch = shared_launch;
  StagedRecord staged(launch);
  std::array<detail::Environments<Words, kPlain, StagedRecord::Recorder>, kTile / kLanes> groups;
  for (std::uint32_t env = envs.begin; env < envs.end; env += kTile) {
    const core::Range tile{env, env + std::min(kTile, envs.end - env)};
    const std::uint32_t count = tile.size() / kLanes;
    for (std::uint32_t i = 0; i < count; ++i) groups[i].open(launch, env + i * kLanes);
    for (std::uint32_t step = 0; step < launch.steps; step += core::kStepsPerBlock) {
      const core::Range steps{step, std::min(step + core::kStepsPerBlock, launch.steps)};
      const StagedRecord::Recorder recorder = staged.recorder(steps, tile);
      for (std::uint32_t i = 0; i < count; ++i) {
        groups[i].advance(launch, launch.dynamics, recorder, steps.begin, steps.end);
      }
      staged.write(steps, tile);
    }
    for (std::uint32_t i = 0; i < count; ++i) groups[i].close(launch);
  }
}

/// For tables far larger than the caches. Returns the environments that are left over.
template <class Observer>
__attribute__((flatten, noinline)) core::Range advance_pairs(
    const detail::RolloutLaunch& shared_launch, core::Range envs, const Observer& observer) {
  const detail::RolloutLaunch launch = shared_launch;
  std::array<detail::Environments<Words, false, Observer>, 2> pair;
  for (; envs.size() >= 2 * kLanes; envs.begin += 2 * kLanes) {
    for (std::uint32_t i = 0; i < 2; ++i) pair[i].open(launch, envs.begin + i * kLanes);
    pair[0].advance_with(pair[1], launch, observer);
    for (auto& group : pair) group.close(launch);
  }
  return envs;
}

}  // namespace

void advance(const detail::RolloutLaunch& launch, core::Range envs, const VisitTable& visits) {
  const auto run = [&]<class Plain, class Observer>(Plain, const Observer& observer) {
    if constexpr (detail::kRecords<Observer>) {
      if constexpr (kLanes == 1 || kLanes >= kWide) {
        if (envs.size() >= kWide) return record_range<Plain::value>(launch, envs);
      }
      if constexpr (kLanes < kWide) advance_range<Plain::value>(launch, envs, observer);
    } else {
      if constexpr (kLanes >= kWide && !detail::kIsTaught<Observer>) {
        if (launch.dynamics.outcomes.distant && launch.dynamics.rules == nullptr) {
          envs = advance_pairs(launch, envs, observer);
        }
      }
      advance_range<Plain::value>(launch, envs, observer);
    }
  };
  detail::dispatch(launch, detail::HostCounts<Words>{visits}, run);
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
