#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/detail/rollout_launch.hpp>

// An observer sees every step of a launch. None of them changes what is drawn.
namespace rollcast::detail {

template <class W>
struct Observed {
  std::uint32_t step;  ///< Counted from the launch's first.
  std::uint32_t env;   ///< Of lane 0.
  const W& instance;
  const W& state;
  const W& observation;
  bool has_observation;
  const W& age;
  const core::Move<W>& move;
  const core::Mask<W>& ended;
  const core::Mask<W>& active;  ///< False once a lane has met its quota.
};

/// Leaves only the statistics that every launch keeps.
template <bool kQuota>
struct Unobserved {
  static constexpr bool kObeysQuota = kQuota;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& /*launch*/,
                                  const Observed<W>& /*seen*/) const {}
};

template <class Index>
struct Recorder {
  static constexpr bool kObeysQuota = false;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& launch, const Observed<W>& seen) const {
    using core::record;
    using core::select;
    const RecordView& to = launch.record;
    const std::size_t at = std::size_t{seen.step} * launch.batch.envs + seen.env;
    const W terminated = select(seen.move.terminated, W(1U), W(0U));
    record(static_cast<Index*>(to.state) + at, seen.state);
    record(static_cast<Index*>(to.action) + at, seen.move.action);
    record(static_cast<Index*>(to.next_state) + at, seen.move.next.state);
    if (seen.has_observation) {
      record(static_cast<Index*>(to.observation) + at, seen.observation);
      record(static_cast<Index*>(to.next_observation) + at, seen.move.next.observation);
    }
    record(to.reward + at, seen.move.reward);
    record(to.terminated + at, terminated);
    record(to.truncated + at, select(seen.ended, terminated ^ W(1U), W(0U)));
  }
};

template <class Observer>
inline constexpr bool kRecords = false;
template <class Index>
inline constexpr bool kRecords<Recorder<Index>> = true;

/// `Counts` is the back end's way to add 1 at an index of the launch's VisitView.
template <class Counts>
struct VisitCounter {
  static constexpr bool kObeysQuota = true;
  Counts counts;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& launch, const Observed<W>& seen) const {
    const VisitView& to = launch.visits;
    counts.add(seen.instance * W(to.per_instance) + seen.age * W(to.per_step) + seen.state,
               seen.active);
  }
};

/// The list of fused loops. Calls `run(plain, observer)` with the types that `launch` needs.
template <class Counts, class Run>
void dispatch(const RolloutLaunch& launch, const Counts& counts, const Run& run) {
  const auto with = [&](const auto& observer) {
    if (launch.dynamics.plain()) {
      run(std::true_type{}, observer);
    } else {
      run(std::false_type{}, observer);
    }
  };
  if (launch.record.index_bytes == 1) {
    with(Recorder<std::uint8_t>{});
  } else if (launch.record.index_bytes == 2) {
    with(Recorder<std::uint16_t>{});
  } else if (launch.record.index_bytes == 4) {
    run(std::false_type{}, Recorder<std::uint32_t>{});  // Indices this wide are never plain.
  } else if (launch.visits.counts != nullptr) {
    with(VisitCounter<Counts>{counts});
  } else if (launch.quota.set()) {
    with(Unobserved<true>{});
  } else {
    with(Unobserved<false>{});
  }
}

}  // namespace rollcast::detail
