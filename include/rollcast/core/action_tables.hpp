#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/bellman.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>

namespace rollcast::core {

/// The one NaN that results hold. Arithmetic on it gives other bits on a GPU than on a CPU.
inline constexpr double kUndefined = __builtin_nan("");

/// The values of a batch, from which its Q follows. A place is an index into `values`.
struct ValuesView {
  ModelView model;
  std::uint32_t horizon;  ///< 0 for none.
  double discount;
  const double* values;  ///< [instance][step][state]

  [[nodiscard]] ROLLCAST_INLINE Lookahead ahead_of(std::uint32_t place) const {
    const std::uint32_t layer = place / model.states;
    const double* here = values + std::size_t{layer} * model.states;
    if (horizon == 0) return {model, layer, 0, discount, here};
    const std::uint32_t step = layer % horizon;
    return {model, layer / horizon, step, discount,
            step + 1 < horizon ? here + model.states : nullptr};
  }

  /// Writes Q for each action; -infinity for an unavailable one.
  ROLLCAST_INLINE void fill_action_values(std::uint32_t place, double* q) const {
    const Lookahead ahead = ahead_of(place);
    const std::size_t first = ahead.first_row(place % model.states);
    for (std::uint32_t action = 0; action < model.actions; ++action) {
      const std::size_t row = first + action;
      const double value = model.available(row) ? ahead.action_value(row) : -kUnbounded;
      q[action] = value <= kUnbounded ? value : kUndefined;
    }
  }

  /// Writes 1 for each action that ties for the best, and 0 for the others.
  ROLLCAST_INLINE void mark_optimal_actions(std::uint32_t place, std::uint8_t* marks) const {
    const Lookahead ahead = ahead_of(place);
    const std::uint32_t state = place % model.states;
    const double best = BestAction{}(ahead, state).value;
    const double tied = best - tie_width(best);
    const std::size_t first = ahead.first_row(state);
    for (std::uint32_t action = 0; action < model.actions; ++action) {
      const std::size_t row = first + action;
      marks[action] = model.available(row) && ahead.action_value(row) >= tied ? 1 : 0;
    }
  }
};

/// Over places.
struct FillActionValues {
  ValuesView view;
  double* table;  ///< [place][action]

  ROLLCAST_INLINE void operator()(std::uint32_t place) const {
    view.fill_action_values(place, table + std::size_t{place} * view.model.actions);
  }
};

/// Over places.
struct MarkOptimalActions {
  ValuesView view;
  std::uint8_t* table;  ///< [place][action]

  ROLLCAST_INLINE void operator()(std::uint32_t place) const {
    view.mark_optimal_actions(place, table + std::size_t{place} * view.model.actions);
  }
};

}  // namespace rollcast::core
