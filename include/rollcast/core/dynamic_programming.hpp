#pragma once

#include <cstdint>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/passes.hpp>

// Backward induction and modified policy iteration, as short steps that can be spread over
// launches. They decide which sweep comes next, and a sweeper (see TeamSweeper) makes it.
namespace rollcast::core {

/// Iterations aim this far inside the tolerance. At the default, actions that are exactly as good
/// then always tie.
inline constexpr double kAim = 0.25;

/// Sweeps of a fixed policy between two looks at their change. It is even, so that they end on the
/// side that they began on.
inline constexpr std::uint32_t kBurst = 4;

/// How long a fixed policy is followed although its values are slow to settle.
inline constexpr std::uint32_t kPatientBursts = 4;

/// Enough for a discount of 0.995 in the slowest chain. Past that, linear solves are faster.
inline constexpr std::uint32_t kMaxImprovements = 512;
inline constexpr std::uint32_t kMaxTrackedSweeps = 8192;

/// There is a horizon, or a discount below 1.
struct Objective {
  std::uint32_t horizon;  ///< 0 for none.
  double discount;
  double tolerance;
};

/// One bound for all states comes first. Where the largest values make it too loose for the
/// smallest, each state's error is tracked.
enum class Phase : std::uint8_t {
  kStart,
  kInduct,
  kImprove,
  kFollow,
  kTrackInduction,
  kTrackFixedPoint,
  kDone,
};

/// Sweeps read the values on one side of a pair of arrays, and write the other.
struct Sweep {
  std::uint32_t step;
  std::uint32_t side;  ///< The one to read.
  bool is_first;       ///< There is nothing to read yet.
};

struct ValueProgress {
  Accuracy result;  ///< Infinite if the sweeps ran out.
  RowSummary rows;
  double next_size = 0;  ///< The largest discounted value, one step later.
  double error = 0;      ///< Of the last step; or while following, the spread after the last burst.
  double target = 0;     ///< The spread at which to stop following.
  std::uint32_t sweeps = 0;  ///< In this phase, without those that follow.
  std::uint32_t bursts = 0;
  Phase phase = Phase::kStart;

  [[nodiscard]] ROLLCAST_INLINE bool done() const { return phase == Phase::kDone; }
  [[nodiscard]] ROLLCAST_INLINE bool tracks() const {
    return phase == Phase::kTrackInduction || phase == Phase::kTrackFixedPoint;
  }

  /// Roughly.
  [[nodiscard]] ROLLCAST_INLINE double fraction(const Objective& objective) const {
    return objective.horizon > 0 ? static_cast<double>(sweeps) / objective.horizon
                                 : sweeps / (sweeps + 8.0);
  }

  ROLLCAST_INLINE void give_up() {
    result.everywhere.absolute = kUnbounded;
    phase = Phase::kDone;
  }
};

/// Where a discounted fixed point lies, given one sweep (MacQueen's bounds).
struct SpanBound {
  double shift;     ///< To add to every value of the sweep.
  double spread;    ///< The part of the error that more sweeps remove.
  double rounding;  ///< The part that they do not.

  [[nodiscard]] ROLLCAST_INLINE double error() const { return spread + rounding; }
};

[[nodiscard]] ROLLCAST_INLINE SpanBound span_bound(const SweepSummary& swept,
                                                   const RowSummary& rows, double discount) {
  Extent change = swept.change;
  // Terminal outcomes lead to an absorbing state, whose value of 0 never changes.
  if (rows.can_end) change.include(0);
  const double later_steps = discount / (1 - discount);
  const double next_size = discount * (swept.value.farthest() + change.farthest());
  const double in_sweep = swept.rounding(rows, next_size) / (1 - discount);
  const double in_shift = 8 * kRoundoff * later_steps * change.farthest();
  return {.shift = later_steps * (change.high + change.low) / 2,
          .spread = later_steps * (change.high - change.low) / 2,
          .rounding = in_sweep + in_shift};
}

template <class Sweeper>
ROLLCAST_INLINE void induct(Sweeper& sweeper, const Objective& objective, ValueProgress& at) {
  const std::uint32_t step = objective.horizon - 1 - at.sweeps;
  const SweepSummary swept = sweeper.back_up({step, at.sweeps % 2, at.sweeps == 0}, true);
  at.error = objective.discount * at.error + swept.rounding(at.rows, at.next_size);
  at.next_size = objective.discount * swept.value.farthest();
  at.result.at_start = {};
  at.result.at_start.include(swept.value, at.error);
  at.result.everywhere.merge(at.result.at_start);
  if (++at.sweeps < objective.horizon) return;
  at.phase = Phase::kDone;
  if (at.result.everywhere.relative <= objective.tolerance) return;
  at.result = {};
  at.sweeps = 0;
  at.phase = Phase::kTrackInduction;
}

template <class Sweeper>
ROLLCAST_INLINE void improve(Sweeper& sweeper, const Objective& objective, ValueProgress& at) {
  const SweepSummary swept = sweeper.back_up({0, at.sweeps % 2, at.sweeps == 0}, false);
  const std::uint32_t side = ++at.sweeps % 2;
  const SpanBound bound = span_bound(swept, at.rows, objective.discount);
  const double enough = greater_of(kAim * objective.tolerance - bound.rounding, bound.rounding / 4);
  if (bound.spread > enough) {
    if (at.sweeps == kMaxImprovements) return at.give_up();
    // The more states switch, the sooner the policy is out of date.
    const double switched = static_cast<double>(swept.switches) / sweeper.states();
    at.target = greater_of(enough, bound.spread * switched * switched);
    at.error = bound.spread;
    at.bursts = 0;
    at.phase = Phase::kFollow;
    return;
  }

  ErrorBound& proved = at.result.everywhere;
  proved.include({swept.value.low + bound.shift, swept.value.high + bound.shift}, bound.error());
  at.result.at_start = proved;
  if (proved.relative <= objective.tolerance) {
    sweeper.shift(side, bound.shift);
    sweeper.publish(side);
    at.phase = Phase::kDone;
  } else {
    sweeper.shift_and_track(side, bound.shift, proved.absolute);
    at.sweeps = side;
    at.phase = Phase::kTrackFixedPoint;
  }
}

template <class Sweeper>
ROLLCAST_INLINE void follow(Sweeper& sweeper, const Objective& objective, ValueProgress& at) {
  const SweepSummary swept{.change = sweeper.follow_for_a_burst(at.sweeps % 2)};
  const double spread = span_bound(swept, at.rows, objective.discount).spread;
  const bool pays = ++at.bursts < kPatientBursts || spread < at.error / 2;
  at.error = spread;
  at.phase = pays && spread > at.target ? Phase::kFollow : Phase::kImprove;
}

/// Takes a step in a phase that does not track errors.
template <class Sweeper>
ROLLCAST_INLINE void advance_untracked(Sweeper& sweeper, const Objective& objective,
                                       ValueProgress& at) {
  if (at.phase == Phase::kStart) {
    at.rows = sweeper.summarize_rows();
    at.phase = objective.horizon > 0 ? Phase::kInduct : Phase::kImprove;
  } else if (at.phase == Phase::kInduct) {
    induct(sweeper, objective, at);
  } else if (at.phase == Phase::kImprove) {
    improve(sweeper, objective, at);
  } else {
    follow(sweeper, objective, at);
  }
}

/// Takes a step in a phase that does. Induction finds the values that it has already published.
template <class Sweeper>
ROLLCAST_INLINE void advance_tracked(Sweeper& sweeper, const Objective& objective,
                                     ValueProgress& at) {
  const bool inducts = at.phase == Phase::kTrackInduction;
  const double aim = kAim * objective.tolerance;
  const Sweep sweep{inducts ? objective.horizon - 1 - at.sweeps : 0, at.sweeps % 2,
                    inducts && at.sweeps == 0};
  const TrackedSummary swept = sweeper.track(sweep, aim / 1024);
  const std::uint32_t side = ++at.sweeps % 2;
  if (inducts) {
    at.result.everywhere.merge(swept.bound);
    if (at.sweeps < objective.horizon) return;
  } else if (swept.bound.relative > aim && swept.shrinking) {
    if (at.sweeps == kMaxTrackedSweeps) at.give_up();
    return;
  } else {
    at.result.everywhere = swept.bound;
    sweeper.publish(side);
  }
  at.result.at_start = sweeper.bound_starts(side);
  at.phase = Phase::kDone;
}

}  // namespace rollcast::core
