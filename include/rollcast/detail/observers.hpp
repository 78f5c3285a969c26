#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/detail/rollout_launch.hpp>

// An observer sees every step of a launch. None of them changes what is drawn, but for a Pupil's
// teacher, when it acts.
namespace rollcast::detail {

template <class W>
struct Observed {
  std::uint32_t step;  ///< Counted from the launch's first.
  std::uint32_t env;   ///< Of lane 0.
  const W& group;      ///< The (repeat, instance).
  const W& state;
  const W& observation;
  bool has_observation;
  const W& age;
  const core::Move<W>& move;
  const core::Mask<W>& ended;
  const core::Mask<W>& active;    ///< False once a lane has met its quota.
  const core::Advice<W>& advice;  ///< Set for a Pupil alone.
};

/// Leaves only the statistics that every launch keeps.
template <bool kQuota>
struct Unobserved {
  static constexpr bool kObeysQuota = kQuota;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& /*launch*/,
                                  const Observed<W>& /*seen*/) const {}
};

/// Writes a step to a record of `envs` environments, whose indices are of this type.
template <class Index, class W>
ROLLCAST_INLINE void record_as(const RecordView& to, std::uint32_t envs, const Observed<W>& seen) {
  using core::select;
  using core::store_as;
  const std::size_t at = std::size_t{seen.step} * envs + seen.env;
  const W terminated = select(seen.move.terminated, W(1U), W(0U));
  store_as(static_cast<Index*>(to.state) + at, seen.state);
  store_as(static_cast<Index*>(to.action) + at, seen.move.action);
  store_as(static_cast<Index*>(to.next_state) + at, seen.move.next.state);
  if (seen.has_observation) {
    store_as(static_cast<Index*>(to.observation) + at, seen.observation);
    store_as(static_cast<Index*>(to.next_observation) + at, seen.move.next.observation);
  }
  store_as(to.reward + at, seen.move.reward);
  store_as(to.terminated + at, terminated);
  store_as(to.truncated + at, select(seen.ended, terminated ^ W(1U), W(0U)));
}

template <class W>
ROLLCAST_INLINE void record_step(const RecordView& to, std::uint32_t envs,
                                 const Observed<W>& seen) {
  if (to.index_bytes == 1) return record_as<std::uint8_t>(to, envs, seen);
  if (to.index_bytes == 2) return record_as<std::uint16_t>(to, envs, seen);
  record_as<std::uint32_t>(to, envs, seen);
}

struct Recorder {
  static constexpr bool kObeysQuota = false;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& launch, const Observed<W>& seen) const {
    record_step(launch.record, launch.batch.envs, seen);
  }
};

template <class Observer>
inline constexpr bool kRecords = std::is_same_v<Observer, Recorder>;

template <class W>
ROLLCAST_INLINE W visit_index(const VisitView& visits, const Observed<W>& seen) {
  return seen.group * W(visits.per_instance) + seen.age * W(visits.per_step) + seen.state;
}

/// `Counts` is the back end's way to add 1 at an index of the launch's VisitView.
template <class Counts, bool kQuota>
struct VisitCounter {
  static constexpr bool kObeysQuota = kQuota;
  Counts counts;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& launch, const Observed<W>& seen) const {
    if constexpr (kQuota) {
      counts.add(visit_index(launch.visits, seen), seen.active);
    } else {
      counts.add(visit_index(launch.visits, seen));
    }
  }
};

/// Takes the advice of the launch's teacher, and counts and records it.
template <class Counts>
struct Pupil {
  static constexpr bool kObeysQuota = true;
  Counts counts;

  template <class W>
  ROLLCAST_INLINE void operator()(const RolloutLaunch& launch, const Observed<W>& seen) const {
    using core::select;
    using core::store;
    const LessonView& lessons = launch.lessons;
    const W visit = visit_index(launch.visits, seen);
    counts.add(lessons.labels > 0 ? visit * W(lessons.labels) + seen.advice.label : visit,
               seen.active);
    if (lessons.record == nullptr) return;
    const auto keep = [&](LessonWord word, const W& lanes) {
      const std::size_t row = std::size_t{seen.step} * kLessonWords + word;
      store(lessons.record + row * launch.batch.envs + seen.env, lanes);
    };
    const auto flag = [](const core::Mask<W>& holds, std::uint32_t bit) {
      return select(holds, W(bit), W(0U));
    };
    keep(kAge, seen.age);
    keep(kState, seen.state);
    keep(kLabel, seen.advice.label);
    keep(kAction, seen.move.action);
    keep(kReward, seen.move.reward);
    keep(kNextState, seen.move.next.state);
    keep(kFlags, flag(seen.active, kActive) | flag(seen.move.terminated, kTerminated) |
                     flag(seen.ended, kEnded) | flag(seen.advice.acts, kExpertActed));
  }
};

template <class Observer>
inline constexpr bool kIsTaught = false;
template <class Counts>
inline constexpr bool kIsTaught<Pupil<Counts>> = true;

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
  if (launch.record.index_bytes > 0) {
    with(Recorder{});
  } else if (launch.lessons.set) {
    run(std::false_type{}, Pupil<Counts>{counts});
  } else if (launch.visits.counts != nullptr && !launch.quota.set() && launch.dynamics.plain()) {
    run(std::true_type{}, VisitCounter<Counts, false>{counts});
  } else if (launch.visits.counts != nullptr) {
    with(VisitCounter<Counts, true>{counts});
  } else if (launch.quota.set()) {
    with(Unobserved<true>{});
  } else {
    with(Unobserved<false>{});
  }
}

}  // namespace rollcast::detail
