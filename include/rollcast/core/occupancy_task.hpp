#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamic_programming.hpp>
#include <rollcast/core/flow.hpp>
#include <rollcast/core/team.hpp>

namespace rollcast::core {

/// What is proved of the visits of one instance.
struct VisitAccuracy {
  double total = 0;  ///< The sum of the visits, nearly.
  double error = 0;  ///< Bounds the sum of their absolute errors.

  [[nodiscard]] ROLLCAST_INLINE bool meets(double tolerance) const {
    return error <= tolerance * total && error < kUnbounded;
  }
};

struct OccupancyProgress {
  VisitAccuracy result;  ///< Of the steps counted so far.
  double mass = 0;       ///< The chance that an episode reaches `step`.
  double survival = 1;   ///< The share of the mass that the last step kept.
  double blur = 0;       ///< Bounds the relative error of each state's mass.
  double weight = 1;     ///< discount^step
  std::uint32_t step = 0;
  bool finished = false;

  [[nodiscard]] ROLLCAST_INLINE bool done() const { return finished; }

  /// The result, if the present distribution is counted with the weight `counted`.
  [[nodiscard]] ROLLCAST_INLINE VisitAccuracy counting(double counted) const {
    return {result.total + counted * mass, result.error + counted * mass * blur};
  }
};

/// The occupancy of every instance of a batch, as a task (see ValueTask). It pushes the start
/// distribution forward. Without a horizon it stops once the distribution only shrinks, and adds
/// the rest as a geometric series, whose residual bounds the error.
struct OccupancyTask {
  using Progress = OccupancyProgress;

  ModelView model;
  Objective objective;
  PolicyView policy;
  Inflows inflows;  ///< Null if every team has one member.
  bool per_step;
  double* visits;  ///< [instance][step, if per_step][state]

  /// In doubles: the mass of each state, and what the route needs.
  [[nodiscard]] ROLLCAST_INLINE std::size_t workspace_size() const {
    return std::size_t{model.states} * (1 + (inflows.begin == nullptr ? 2 : model.actions));
  }

  /// Roughly.
  [[nodiscard]] ROLLCAST_INLINE double fraction(const Progress& at) const {
    return objective.horizon > 0 ? static_cast<double>(at.step) / objective.horizon
                                 : at.step / (at.step + 64.0);
  }

  /// Takes one step.
  template <class Team>
  ROLLCAST_INLINE void advance(const Team& team, std::uint32_t instance, double* workspace,
                               Progress& at) const {
    double* room = workspace + model.states;
    if constexpr (std::is_same_v<Team, SerialTeam>) {
      advance(team, Scatter{reinterpret_cast<LongSum*>(room)}, instance, workspace, at);
    } else {
      const std::size_t first = model.first_row(instance, at.step, 0) / model.actions;
      // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): a larger team always has inflows.
      const std::uint32_t* begin = inflows.begin + first;
      const Gather route{{begin, inflows.row, inflows.probability}, room, model.actions};
      advance(team, route, instance, workspace, at);
    }
  }

 private:
  /// No model has more outcomes, and so no LongSum more terms.
  static constexpr double kMostTerms = 0x1p30;

  template <class Team, class Route>
  ROLLCAST_INLINE void advance(const Team& team, const Route& route, std::uint32_t instance,
                               double* mass, Progress& at) const {
    if (at.step == 0) {
      team.for_each(model.states, Clear<Route>{route, mass});
      at.mass = team.reduce(model.states, PlaceStarts{model, instance, mass}).value();
      at.blur = magnitude_of(at.mass - 1) + model.states * MassSum::kUnit + 4 * kRoundoff;
    }
    double last_weight = at.weight;
    if (at.step + 1 != objective.horizon) {
      const Branching branching =
          team.reduce(model.states, Depart<Route>{model, policy, instance, at.step,
                                                  counter(instance, mass, at.weight, at), route});
      const ArrivalSummary arrived =
          team.reduce(model.states, Arrive<Route>{route, mass, at.survival});
      last_weight = step_on(branching, arrived, at);
      if (last_weight < 0) return;
    }
    team.for_each(model.states, counter(instance, mass, last_weight, at));
    at.result = at.counting(last_weight);
    at.result.error += kRoundoff * (per_step ? 2 : at.step + 2) * at.result.total;
    at.finished = true;
  }

  [[nodiscard]] ROLLCAST_INLINE CountVisits counter(std::uint32_t instance, const double* mass,
                                                    double weight, const Progress& at) const {
    const std::size_t layer =
        per_step ? std::size_t{instance} * objective.horizon + at.step : instance;
    return {mass, weight, visits + layer * model.states, per_step || at.step == 0};
  }

  /// Books a step. Returns the weight with which the new distribution stands for all later ones, or
  /// -1 if it cannot yet.
  ROLLCAST_INLINE double step_on(const Branching& branching, const ArrivalSummary& arrived,
                                 Progress& at) const {
    const double discount = objective.discount;
    const auto branches = static_cast<double>(branching.most);
    const double terms = lesser_of(kMostTerms, model.states * branches * branches);
    const double in_step = kRoundoff * (branches + 4 + terms * terms * kRoundoff);
    const double expected_survival = at.survival;
    at.result = at.counting(at.weight);
    at.survival = at.mass > 0 ? lesser_of(1, arrived.mass.value() / at.mass) : 0;
    at.mass = arrived.mass.value();
    at.blur += in_step;
    at.weight *= discount;
    ++at.step;
    if (objective.horizon > 0) return -1;

    const double rest = at.weight / (1 - discount * expected_survival);
    const double per_residual = rest * discount / (1 - discount) * (1 + at.blur);
    const double spread = per_residual * arrived.surprise.value();
    const double rounding = per_residual * 2 * in_step * at.mass;
    const VisitAccuracy whole = at.counting(rest);
    const double floor = whole.error + rounding;
    const double enough = greater_of(kAim * objective.tolerance * whole.total - floor, floor / 4);
    if (spread > enough && at.step < kMaxTrackedSweeps) return -1;
    at.result.error += spread + rounding;
    return rest;
  }
};

}  // namespace rollcast::core
