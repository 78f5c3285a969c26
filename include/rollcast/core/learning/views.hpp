#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/maths.hpp>
#include <rollcast/core/model_view.hpp>

namespace rollcast::core {

/// What changes at a steady rate: the number, its logarithm or its reciprocal.
enum class Decay : std::uint8_t { kLinear, kExponential, kHarmonic };

/// A number that changes with time, and then stays.
struct ScheduleView {
  float first;  ///< These two are of what changes steadily.
  float change;
  float per_time;
  Decay decay;

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE Float<W> at(const W& time) const {
    using F = Float<W>;
    if (per_time == 0) return F(first);
    const F steady = first + smaller(float_of(time) * per_time, F(1.0F)) * change;
    if (decay == Decay::kExponential) return exp_of(steady);
    return decay == Decay::kHarmonic ? 1.0F / steady : steady;
  }
};

/// The places that a learner tells apart: each state or observation, perhaps at each step.
struct Sights {
  ModelView model;
  std::uint32_t count;     ///< Of states, or of observations.
  std::uint32_t per_step;  ///< `count`, or 0 if all steps share them.
  std::uint32_t cells;

  /// An agent that observes has every action.
  [[nodiscard]] ROLLCAST_INLINE bool offers(std::uint32_t instance, std::uint32_t cell,
                                            std::uint32_t action) const {
    if (action >= model.actions) return false;
    return model.observations > 0 ||
           model.available(model.first_row(instance, cell / count, cell % count) + action);
  }
};

/// Q-learning or SARSA. A run's memory is Q as [cell][4 x quads], then perhaps as many visits.
struct TdView {
  std::uint32_t quads;
  bool on_policy;
  ScheduleView step_size;
  ScheduleView epsilon;
  float power;
  float initial;
};

/// R-max. A run's memory is its bound on the rewards, then the arrays that start at these words.
struct RMaxView {
  std::uint32_t visits;
  std::uint32_t successors;  ///< The most that one row can come to know.
  std::uint32_t horizon;     ///< 0 without one.
  /// Where no reward is above 0, a real discount would make it cheaper never to end.
  float discount_of_costs;
  bool finds_max_reward;
  float max_reward;

  std::uint32_t trying;  ///< [cell], the next action to try, or kKnown.
  std::uint32_t plan;    ///< [step][sight]
  std::uint32_t values;  ///< [2][sight]
  std::uint32_t rows;    ///< [cell][action][row_words()]

  static constexpr std::uint32_t kKnown = ~0U;

  /// Its visits, its mean reward, then each successor and its count.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t row_words() const { return 2 + 2 * successors; }
};

struct LearnerView {
  Sights sights;
  float discount;
  bool plans;  ///< It is R-max.
  TdView td;
  RMaxView rmax;
  std::uint32_t words;    ///< Of each run.
  std::uint32_t* memory;  ///< [run][word]

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t* of(std::uint32_t run) const {
    return memory + std::size_t{run} * words;
  }
};

/// One step, as a learner sees it.
template <class W>
struct Experience {
  W cell;
  W reward;     ///< The bits of a float32.
  W next_cell;  ///< `cell` again where it `stops`.
  W next_sight;
  Mask<W> stops;  ///< Nothing follows, as far as the agent's table goes.
  W time;
};

/// When an agent next chooses.
template <class W>
struct Occasion {
  W cell;
  W age;
  W sight;
  W time;
  W word;
  Mask<W> begins;  ///< An episode.
};

/// The action that a learner is about to take.
template <class W>
struct Intent {
  W action;
  Float<W> propensity;
};

}  // namespace rollcast::core
