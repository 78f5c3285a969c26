#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/long_sum.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/policy_view.hpp>

// The passes that take a distribution over states one step forward. A state adds up what reaches it
// in the order of the model's outcomes, so both routes give the same bits.
namespace rollcast::core {

/// The route of a team of one, which reads only the rows that have mass.
struct Scatter {
  LongSum* sums;  ///< [state], 0 between steps.

  ROLLCAST_INLINE void clear(std::uint32_t state) const { sums[state] = {}; }
  ROLLCAST_INLINE void open(std::uint32_t /*state*/) const {}

  ROLLCAST_INLINE void send(const ModelView& model, Range outcomes, std::uint32_t /*row*/,
                            double mass) const {
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      if (!model.terminal(i)) sums[model.entry[i]].add(mass * model.probability[i]);
    }
  }

  [[nodiscard]] ROLLCAST_INLINE double collect(std::uint32_t state) const {
    const double mass = sums[state].value();
    clear(state);
    return mass;
  }
};

/// The outcomes that go on, of the rows that a policy may take, by next state.
struct Inflows {
  /// A host prefetches this far ahead, so `row` ends in as many zeros.
  static constexpr std::uint32_t kAhead = 48;

  const std::uint32_t* begin;  ///< [instance][model's step][next state], and one more.
  const std::uint32_t* row;    ///< Within its instance and step.
  const double* probability;
};

/// The route of a larger team, on which no two members write to one place.
struct Gather {
  Inflows inflows;   ///< From the first state of this instance and step on.
  double* row_mass;  ///< [state][action]
  std::uint32_t actions;

  ROLLCAST_INLINE void clear(std::uint32_t /*state*/) const {}

  ROLLCAST_INLINE void open(std::uint32_t state) const {
    for (std::uint32_t action = 0; action < actions; ++action) {
      row_mass[state * actions + action] = 0;
    }
  }

  ROLLCAST_INLINE void send(const ModelView& /*model*/, Range /*outcomes*/, std::uint32_t row,
                            double mass) const {
    row_mass[row] = mass;
  }

  [[nodiscard]] ROLLCAST_INLINE double collect(std::uint32_t state) const {
    LongSum sum;
    for (std::uint32_t i = inflows.begin[state]; i < inflows.begin[state + 1]; ++i) {
#ifndef __CUDA_ARCH__
      __builtin_prefetch(row_mass + inflows.row[i + Inflows::kAhead]);
#endif
      sum.add(row_mass[inflows.row[i]] * inflows.probability[i]);
    }
    return sum.value();
  }
};

/// A sum of probabilities, at most 2, that is rounded up to whole units so that order cannot
/// matter.
struct MassSum {
  static constexpr double kUnit = 0x1p-62;

  std::uint64_t units = 0;

  ROLLCAST_INLINE void add(double mass) {
    units += static_cast<std::int64_t>(mass / kUnit) + (mass > 0 ? 1 : 0);
  }
  ROLLCAST_INLINE void merge(const MassSum& other) { units += other.units; }
  [[nodiscard]] ROLLCAST_INLINE double value() const { return static_cast<double>(units) * kUnit; }
};

/// Empties every state.
template <class Route>
struct Clear {
  Route route;
  double* mass;

  ROLLCAST_INLINE void operator()(std::uint32_t state) const {
    mass[state] = 0;
    route.clear(state);
  }
};

/// Puts the start distribution in place, with a call for each state of the model. Starts that
/// differ only in their observation are neighbours, and the first of them adds them up.
struct PlaceStarts {
  using Summary = MassSum;

  ModelView model;
  std::uint32_t instance;
  double* mass;

  ROLLCAST_INLINE void operator()(std::uint32_t first, Summary& total) const {
    const Range starts = model.starts(instance);
    for (std::uint32_t i = starts.begin + first; i < starts.end; i += model.states) {
      const std::uint32_t state = model.start_state[i];
      if (i > starts.begin && model.start_state[i - 1] == state) continue;
      LongSum sum;
      for (std::uint32_t j = i; j < starts.end && model.start_state[j] == state; ++j) {
        sum.add(model.start_probability[j]);
      }
      mass[state] = sum.value();
      total.add(sum.value());
    }
  }
};

/// Counts the mass in every state as visits.
struct CountVisits {
  const double* mass;
  double weight;
  double* visits;
  bool is_first;  ///< There is nothing to add to yet.

  ROLLCAST_INLINE void operator()(std::uint32_t state) const {
    visits[state] = (is_first ? 0 : visits[state]) + weight * mass[state];
  }
};

/// The most actions plus outcomes that a state's mass was split by, which sets the rounding.
struct Branching {
  std::uint64_t most = 0;

  ROLLCAST_INLINE void merge(const Branching& other) {
    most = most > other.most ? most : other.most;
  }
};

/// Counts the visits of a step, and sends every state's mass down the rows of the policy.
template <class Route>
struct Depart {
  using Summary = Branching;

  ModelView model;
  PolicyView policy;
  std::uint32_t instance;
  std::uint32_t step;
  CountVisits count;
  Route route;

  ROLLCAST_INLINE void operator()(std::uint32_t state, Summary& branching) const {
    count(state);
    route.open(state);
    const double mass = count.mass[state];
    if (mass == 0) return;
    const std::size_t first = model.first_row(instance, step, state);
    std::uint32_t taken = 0;
    std::uint32_t widest = 0;
    policy.for_each_action(
        policy.rule(instance, step, state), model, first, [&](std::uint32_t action, double share) {
          const Range outcomes = model.outcomes(first + action);
          route.send(model, outcomes, state * model.actions + action, mass * share);
          widest = widest > outcomes.size() ? widest : outcomes.size();
          ++taken;
        });
    branching.merge({taken + widest});
  }
};

struct ArrivalSummary {
  MassSum mass;
  MassSum surprise;  ///< The distance from the distribution before, scaled by the survival.

  ROLLCAST_INLINE void merge(const ArrivalSummary& other) {
    mass.merge(other.mass);
    surprise.merge(other.surprise);
  }
};

/// Replaces the mass in every state by what has been sent there.
template <class Route>
struct Arrive {
  using Summary = ArrivalSummary;

  Route route;
  double* mass;
  double survival;

  ROLLCAST_INLINE void operator()(std::uint32_t state, Summary& summary) const {
    const double arrived = route.collect(state);
    summary.mass.add(arrived);
    summary.surprise.add(magnitude_of(arrived - survival * mass[state]));
    mass[state] = arrived;
  }
};

}  // namespace rollcast::core
