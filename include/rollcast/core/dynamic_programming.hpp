#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/bellman.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/team.hpp>

namespace rollcast::core {

/// Fills `values`, indexed [step][state], from the last step back, and returns their error bound.
/// `rule` is BestAction or PolicyAction.
template <class Team, class Rule>
[[nodiscard]] ROLLCAST_INLINE double backward_induction(const Team& team, const ModelView& model,
                                                        std::uint32_t instance, double discount,
                                                        std::uint32_t horizon, const Rule& rule,
                                                        double* values) {
  const RowSummary rows = summarize_rows(team, model, instance);
  Lookahead ahead{model, instance, 0, discount, nullptr};
  double next_size = 0;
  double step_error = 0;
  double error = 0;
  for (std::uint32_t step = horizon; step-- > 0;) {
    double* current = values + std::size_t{step} * model.states;
    ahead.step = step;
    const SweepSummary swept = sweep(team, ahead, rule, current);
    step_error = discount * step_error + swept.rounding(rows, next_size);
    error = greater_of(error, step_error);
    next_size = discount * swept.value.farthest();
    ahead.next_values = current;
  }
  return error;
}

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

/// Cheap sweeps of a fixed policy, between two that bound the error. It is odd, so that a round
/// ends in the buffer that it began in.
inline constexpr std::uint32_t kSweepsBetweenBounds = 15;

/// Enough for a discount of 0.995 in the slowest chain. Past that, linear solves are faster.
inline constexpr std::uint32_t kMaxBoundedRounds = 512;

/// Modified policy iteration for a discount below 1. `improve` is a BestAction and `follow` the
/// PolicyAction that reads what it notes; to evaluate a policy, both are its PolicyAction.
///
/// Fills `values` and returns their error bound, which is within `tolerance`
/// unless rounding forbids it, and infinite if the sweeps ran out. `scratch` holds a value a state.
template <class Team, class Improve>
[[nodiscard]] ROLLCAST_INLINE double modified_policy_iteration(
    const Team& team, const ModelView& model, std::uint32_t instance, double discount,
    double tolerance, const Improve& improve, const PolicyAction& follow, double* values,
    double* scratch) {
  const RowSummary rows = summarize_rows(team, model, instance);
  team.for_each(model.states, [&](std::uint32_t state) { scratch[state] = 0; });
  for (std::uint32_t round = 0; round < kMaxBoundedRounds; ++round) {
    Lookahead ahead{model, instance, 0, discount, scratch};
    const SweepSummary swept = sweep(team, ahead, improve, values);
    const SpanBound bound = span_bound(swept, rows, discount);
    if (bound.error() <= tolerance || bound.spread <= bound.rounding / 4) {
      team.for_each(model.states, [&](std::uint32_t state) {
        if (model.has_actions(ahead.first_row(state))) values[state] += bound.shift;
      });
      return bound.error();
    }
    for (std::uint32_t i = 0; i < kSweepsBetweenBounds; ++i) {
      ahead.next_values = i % 2 == 0 ? values : scratch;
      double* target = i % 2 == 0 ? scratch : values;
      team.for_each(model.states,
                    [&](std::uint32_t state) { target[state] = follow(ahead, state).value; });
    }
  }
  return kUnbounded;
}

}  // namespace rollcast::core
