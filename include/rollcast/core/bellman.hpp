#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/policy_view.hpp>
#include <rollcast/core/team.hpp>

namespace rollcast::core {

/// Twice the most that one float64 operation rounds by, relative to its result.
inline constexpr double kRoundoff = 0x1p-52;

/// How far below `best` the value of an action may be and still tie with it.
[[nodiscard]] ROLLCAST_INLINE double tie_width(double best) {
  return 1e-9 * greater_of(1, magnitude_of(best));
}

/// A state's new value, and what decides how much rounding is in it.
struct Backup {
  double value = 0;
  double size = 0;  ///< The mean |Q| of the actions that make up the value.
  std::uint32_t mixed_actions = 0;
};

/// Looks one step ahead, in one instance at one step.
struct Lookahead {
  ModelView model;
  std::uint32_t instance;
  std::uint32_t step;
  double discount;
  const double* next_values;  ///< [state], or null if nothing follows this step.

  [[nodiscard]] ROLLCAST_INLINE std::size_t first_row(std::uint32_t state) const {
    return model.first_row(instance, step, state);
  }

  /// Q of an available row.
  [[nodiscard]] ROLLCAST_INLINE double action_value(std::size_t row) const {
    if (next_values == nullptr) return model.mean_reward[row];
    const Range outcomes = model.outcomes(row);
    double expected = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      if (!model.terminal(i)) expected += model.probability[i] * next_values[model.entry[i]];
    }
    return model.mean_reward[row] + discount * expected;
  }
};

/// Backs up the best action and notes it in `actions`, which is indexed [step][state].
struct BestAction {
  std::uint32_t* actions;
  /// Note the lowest action that ties. That is the label, but iterating on it need not converge.
  bool lowest_tied = true;

  ROLLCAST_INLINE Backup operator()(const Lookahead& ahead, std::uint32_t state) const {
    const std::size_t first = ahead.first_row(state);
    double best = -kUnbounded;
    double best_before = -kUnbounded;
    std::uint32_t chosen = 0;
    for (std::uint32_t action = 0; action < ahead.model.actions; ++action) {
      if (!ahead.model.available(first + action)) continue;
      const double value = ahead.action_value(first + action);
      if (value > best) {
        best_before = best;
        best = value;
        chosen = action;
      }
    }
    if (!ahead.model.has_actions(first)) best = 0;
    const double tied = best - tie_width(best);
    if (lowest_tied && best_before >= tied) {
      chosen = 0;
      while (!ahead.model.available(first + chosen) || ahead.action_value(first + chosen) < tied) {
        ++chosen;
      }
    }
    actions[std::size_t{ahead.step} * ahead.model.states + state] = chosen;
    return {best, magnitude_of(best), 0};
  }
};

/// Backs up what a policy does.
struct PolicyAction {
  PolicyView policy;

  ROLLCAST_INLINE Backup operator()(const Lookahead& ahead, std::uint32_t state) const {
    const std::size_t first = ahead.first_row(state);
    Backup backup;
    policy.for_each_action(policy.rule(ahead.instance, ahead.step, state), ahead.model, first,
                           [&](std::uint32_t action, double probability) {
                             const double share = probability * ahead.action_value(first + action);
                             backup.value += share;
                             backup.size += magnitude_of(share);
                             ++backup.mixed_actions;
                           });
    return backup;
  }
};

/// What the error bounds need to know about the rows of an instance.
struct RowSummary {
  double most_outcomes = 0;
  double most_cancelled = 0;  ///< Of mean |reward| - |mean reward|.
  bool can_end = false;

  ROLLCAST_INLINE void include(const ModelView& model, std::size_t row) {
    const Range outcomes = model.outcomes(row);
    double gains = 0;
    double losses = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      const double share = model.probability[i] * model.reward[i];
      gains += greater_of(share, 0);
      losses += greater_of(-share, 0);
      can_end = can_end || model.terminal(i);
    }
    merge({static_cast<double>(outcomes.size()), 2 * lesser_of(gains, losses), false});
  }

  ROLLCAST_INLINE void merge(const RowSummary& other) {
    most_outcomes = greater_of(most_outcomes, other.most_outcomes);
    most_cancelled = greater_of(most_cancelled, other.most_cancelled);
    can_end = can_end || other.can_end;
  }
};

template <class Team>
[[nodiscard]] ROLLCAST_INLINE RowSummary summarize_rows(const Team& team, const ModelView& model,
                                                        std::uint32_t instance) {
  const std::size_t first = model.first_row(instance, 0, 0);
  return team.template reduce<RowSummary>(
      model.steps * model.states * model.actions,
      [&](std::uint32_t row, RowSummary& summary) { summary.include(model, first + row); });
}

/// What the error bounds need to know about one backup of every state that has an action.
struct SweepSummary {
  Extent value;
  Extent change;  ///< From the values that the sweep looked ahead to.
  double most_size = 0;
  double most_mixed_actions = 0;

  ROLLCAST_INLINE void merge(const SweepSummary& other) {
    value.merge(other.value);
    change.merge(other.change);
    most_size = greater_of(most_size, other.most_size);
    most_mixed_actions = greater_of(most_mixed_actions, other.most_mixed_actions);
  }

  /// Bounds the rounding in any backup of the sweep, and that in the model's stored probabilities
  /// and mean rewards. It reaches the rewards through |mean reward| <= |Q| + `next_size`, the
  /// largest discounted next value, so a huge penalty on an action that is not taken does not
  /// count.
  [[nodiscard]] ROLLCAST_INLINE double rounding(const RowSummary& rows, double next_size) const {
    return kRoundoff * (rows.most_outcomes + most_mixed_actions + 3) *
           (rows.most_cancelled + most_size + 2 * next_size);
  }
};

/// Backs up every state into `values`. No backup reads another's result, so their order is free.
template <class Team, class Rule>
ROLLCAST_INLINE SweepSummary sweep(const Team& team, const Lookahead& ahead, const Rule& rule,
                                   double* values) {
  return team.template reduce<SweepSummary>(
      ahead.model.states, [&](std::uint32_t state, SweepSummary& summary) {
        const Backup backup = rule(ahead, state);
        values[state] = backup.value;
        if (!ahead.model.has_actions(ahead.first_row(state))) return;
        const double before = ahead.next_values == nullptr ? 0 : ahead.next_values[state];
        const double change = backup.value - before;
        summary.merge({{backup.value, backup.value},
                       {change, change},
                       backup.size,
                       static_cast<double>(backup.mixed_actions)});
      });
}

}  // namespace rollcast::core
