#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/core/bellman.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>

// The work that dynamic programming gives to a team. No call of a pass reads what another writes,
// so their order is free.
namespace rollcast::core {

/// What the error bounds need to know about the rows of an instance.
struct RowSummary {
  double most_cancelled = 0;  ///< Of mean |reward| - |mean reward|.
  std::uint32_t most_outcomes = 0;
  bool can_end = false;

  ROLLCAST_INLINE void merge(const RowSummary& other) {
    most_cancelled = greater_of(most_cancelled, other.most_cancelled);
    most_outcomes = most_outcomes > other.most_outcomes ? most_outcomes : other.most_outcomes;
    can_end = can_end || other.can_end;
  }
};

/// Over the rows of an instance.
struct SummarizeRows {
  using Summary = RowSummary;

  ModelView model;
  std::uint32_t instance;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t count() const {
    return model.steps * model.states * model.actions;
  }

  ROLLCAST_INLINE void operator()(std::uint32_t row, Summary& summary) const {
    const Range outcomes = model.outcomes(model.first_row(instance, 0, 0) + row);
    double gains = 0;
    double losses = 0;
    std::uint32_t entries = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      const double share = model.probability[i] * model.reward[i];
      const double gain = greater_of(share, 0);
      gains += gain;
      losses += gain - share;
      entries |= model.entry[i];
    }
    summary.merge({2 * lesser_of(gains, losses), outcomes.size(), entries >= kTerminalBit});
  }
};

/// What the error bounds need to know about one backup of every state that has an action.
struct SweepSummary {
  Extent value;
  Extent change;  ///< From the values that the sweep looked ahead to.
  double most_size = 0;
  std::uint32_t most_mixed_actions = 0;
  std::uint32_t switches = 0;  ///< The states that chose another action than before.

  ROLLCAST_INLINE void merge(const SweepSummary& other) {
    value.merge(other.value);
    change.merge(other.change);
    most_size = greater_of(most_size, other.most_size);
    if (other.most_mixed_actions > most_mixed_actions) {
      most_mixed_actions = other.most_mixed_actions;
    }
    switches += other.switches;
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

/// Backs up every state into `values`, and notes the choices in `actions`.
template <class Rule>
struct BackUp {
  using Summary = SweepSummary;

  Lookahead ahead;
  Rule rule;
  double* values;
  std::uint32_t* actions;
  /// If not null, it gets the values too, and `actions` get the labels.
  double* published;

  ROLLCAST_INLINE void operator()(std::uint32_t state, Summary& summary) const {
    const Backup backup = back_up(state);
    values[state] = backup.value;
    if (published != nullptr) published[state] = backup.value;
    const bool is_first = ahead.next_values == nullptr;
    bool switched = false;
    if constexpr (Rule::kChooses) {
      switched = published == nullptr && (is_first || actions[state] != backup.action);
      actions[state] = backup.action;
    }
    if (!ahead.model.has_actions(ahead.first_row(state))) return;
    const double change = backup.value - (is_first ? 0 : ahead.next_values[state]);
    summary.merge({{backup.value, backup.value},
                   {change, change},
                   backup.size,
                   backup.mixed_actions,
                   switched ? 1U : 0U});
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE Backup back_up(std::uint32_t state) const {
    if constexpr (Rule::kChooses) {
      if (published != nullptr) return rule.labelled(ahead, state);
    }
    return rule(ahead, state);
  }
};

/// Backs up every state into `values` without choosing again, and can measure the change.
template <class Rule>
struct Follow {
  using Summary = Extent;

  Lookahead ahead;
  Rule rule;
  double* values;
  const std::uint32_t* actions;

  ROLLCAST_INLINE void operator()(std::uint32_t state) const {
    values[state] = rule.follow(ahead, state, actions);
  }

  ROLLCAST_INLINE void operator()(std::uint32_t state, Extent& change) const {
    (*this)(state);
    change.include(values[state] - ahead.next_values[state]);
  }
};

/// Adds `shift` to the value of every state that has an action. If there are `errors`, sets each.
struct Shift {
  ModelView model;
  std::uint32_t instance;
  double shift;
  double* values;
  double error;
  double* errors;

  ROLLCAST_INLINE void operator()(std::uint32_t state) const {
    const bool acts = model.has_actions(model.first_row(instance, 0, state));
    if (acts) values[state] += shift;
    if (errors != nullptr) errors[state] = acts ? error : 0;
  }
};

/// Copies out the values that `ahead` sees. If there are `labels`, finds each.
struct Publish {
  Lookahead ahead;
  double* values;
  std::uint32_t* labels;

  ROLLCAST_INLINE void operator()(std::uint32_t state) const {
    values[state] = ahead.next_values[state];
    if (labels != nullptr) labels[state] = BestAction{}.labelled(ahead, state).action;
  }
};

struct TrackedSummary {
  ErrorBound bound;
  bool shrinking = false;  ///< More sweeps would remove a good part of some error that matters.

  ROLLCAST_INLINE void merge(const TrackedSummary& other) {
    bound.merge(other.bound);
    shrinking = shrinking || other.shrinking;
  }
};

/// Backs up every state with an error bound of its own, which only the states that it can depend
/// on add to.
template <class Rule>
struct Track {
  using Summary = TrackedSummary;

  Lookahead ahead;
  Rule rule;
  const double* next_errors;
  double* values;
  double* errors;
  double negligible;

  ROLLCAST_INLINE void operator()(std::uint32_t state, Summary& summary) const {
    const Backup backup = rule(ahead, state);
    const double error = rule.error(ahead, state, backup, next_errors);
    values[state] = backup.value;
    errors[state] = error;
    summary.bound.include({backup.value, backup.value}, error);
    if (ahead.next_values == nullptr || error <= negligible) return;
    if (next_errors[state] - error > error * (1 - ahead.discount) / 4) summary.shrinking = true;
  }
};

/// Bounds the errors of the start states. There is a call for each state of the model, since a host
/// that launches it on a device does not know the number of starts.
struct BoundStarts {
  using Summary = ErrorBound;

  ModelView model;
  std::uint32_t instance;
  const double* values;
  const double* errors;

  ROLLCAST_INLINE void operator()(std::uint32_t first, Summary& bound) const {
    const Range starts = model.starts(instance);
    for (std::uint32_t i = starts.begin + first; i < starts.end; i += model.states) {
      const std::uint32_t state = model.start_state[i];
      bound.include({values[state], values[state]}, errors[state]);
    }
  }
};

}  // namespace rollcast::core
