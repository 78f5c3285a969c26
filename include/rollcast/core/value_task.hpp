#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamic_programming.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/passes.hpp>

namespace rollcast::core {

/// The values of every instance of a batch, under BestAction or a PolicyAction.
///
/// A task keeps all that it knows of an instance in a Progress and a workspace, so a back end may
/// give the instance to any team, and pause between any two calls of `advance`.
template <class Rule>
struct ValueTask {
  using Progress = ValueProgress;

  ModelView model;
  Objective objective;
  Rule rule;
  bool counts_steps;      ///< See Lookahead.
  double* values;         ///< [instance][step][state]
  std::uint32_t* labels;  ///< The same; null unless the rule chooses.

  /// In doubles: two sides of values, two of errors, and the actions.
  [[nodiscard]] ROLLCAST_INLINE std::size_t workspace_size() const {
    return std::size_t{4} * model.states + (model.states + 1) / 2;
  }

  /// Where a step of an instance begins in `values` and `labels`.
  [[nodiscard]] ROLLCAST_INLINE std::size_t offset(std::uint32_t instance,
                                                   std::uint32_t step) const {
    const std::size_t steps = objective.horizon > 0 ? objective.horizon : 1;
    return (instance * steps + step) * model.states;
  }

  [[nodiscard]] ROLLCAST_INLINE double fraction(const Progress& progress) const {
    return progress.fraction(objective);
  }

  /// Makes a few sweeps at most.
  template <class Team>
  ROLLCAST_INLINE void advance(const Team& team, std::uint32_t instance, double* workspace,
                               Progress& progress) const;
};

/// Makes the sweeps of one instance with a team.
template <class Team, class Rule>
class TeamSweeper {
 public:
  ROLLCAST_INLINE TeamSweeper(const Team& team, const ValueTask<Rule>& task, std::uint32_t instance,
                              double* workspace)
      : team_(team), task_(task), instance_(instance), workspace_(workspace) {}

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t states() const { return task_.model.states; }

  [[nodiscard]] ROLLCAST_INLINE RowSummary summarize_rows() const {
    const SummarizeRows pass{task_.model, instance_};
    RowSummary rows = team_.reduce(pass.count(), pass);
    if (task_.counts_steps) rows.most_cancelled = 0;
    return rows;
  }

  /// If it `publishes`, its values and labels are those of the step.
  [[nodiscard]] ROLLCAST_INLINE SweepSummary back_up(Sweep sweep, bool publishes) const {
    const std::size_t offset = task_.offset(instance_, sweep.step);
    std::uint32_t* noted = publishes && Rule::kChooses ? task_.labels + offset : actions();
    return team_.reduce(states(), BackUp<Rule>{ahead(sweep), task_.rule, values(1 - sweep.side),
                                               noted, publishes ? task_.values + offset : nullptr});
  }

  /// Returns the change in the last sweep.
  [[nodiscard]] ROLLCAST_INLINE Extent follow_for_a_burst(std::uint32_t side) const {
    ROLLCAST_DO_NOT_UNROLL
    for (std::uint32_t i = 0; i + 1 < kBurst; ++i) {
      team_.for_each(states(), following((side + i) % 2));
    }
    return team_.reduce(states(), following(1 - side));
  }

  ROLLCAST_INLINE void shift(std::uint32_t side, double by) const {
    team_.for_each(states(), Shift{task_.model, instance_, by, values(side), 0, nullptr});
  }

  ROLLCAST_INLINE void shift_and_track(std::uint32_t side, double by, double error) const {
    team_.for_each(states(), Shift{task_.model, instance_, by, values(side), error, errors(side)});
  }

  ROLLCAST_INLINE void publish(std::uint32_t side) const {
    const std::size_t offset = task_.offset(instance_, 0);
    team_.for_each(states(), Publish{ahead({0, side, false}), task_.values + offset,
                                     Rule::kChooses ? task_.labels + offset : nullptr});
  }

  [[nodiscard]] ROLLCAST_INLINE TrackedSummary track(Sweep sweep, double negligible) const {
    return team_.reduce(
        states(), Track<Rule>{ahead(sweep), task_.rule, errors(sweep.side), values(1 - sweep.side),
                              errors(1 - sweep.side), negligible});
  }

  [[nodiscard]] ROLLCAST_INLINE ErrorBound bound_starts(std::uint32_t side) const {
    return team_.reduce(states(), BoundStarts{task_.model, instance_, values(side), errors(side)});
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE double* array(std::size_t i) const {
    return workspace_ + i * states();
  }
  [[nodiscard]] ROLLCAST_INLINE double* values(std::uint32_t side) const { return array(side); }
  [[nodiscard]] ROLLCAST_INLINE double* errors(std::uint32_t side) const { return array(2 + side); }
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t* actions() const {
    return reinterpret_cast<std::uint32_t*>(array(4));
  }

  [[nodiscard]] ROLLCAST_INLINE Lookahead ahead(Sweep sweep) const {
    return {task_.model,
            instance_,
            sweep.step,
            task_.objective.discount,
            sweep.is_first ? nullptr : values(sweep.side),
            !Rule::kChooses && task_.counts_steps};
  }

  [[nodiscard]] ROLLCAST_INLINE Follow<Rule> following(std::uint32_t side) const {
    return {ahead({0, side, false}), task_.rule, values(1 - side), actions()};
  }

  const Team& team_;
  const ValueTask<Rule>& task_;
  std::uint32_t instance_;
  double* workspace_;
};

template <class Rule>
template <class Team>
ROLLCAST_INLINE void ValueTask<Rule>::advance(const Team& team, std::uint32_t instance,
                                              double* workspace, Progress& progress) const {
  const TeamSweeper<Team, Rule> sweeper(team, *this, instance, workspace);
  if (progress.tracks()) {
    advance_tracked(sweeper, objective, progress);
  } else {
    advance_untracked(sweeper, objective, progress);
  }
}

}  // namespace rollcast::core
