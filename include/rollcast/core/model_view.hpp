#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// Set beside the next state of an outcome that ends the episode.
inline constexpr std::uint32_t kTerminalBit = 1U << 31;

/// The indices from `begin` up to, but not including, `end`.
struct Range {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t size() const { return end - begin; }
  [[nodiscard]] ROLLCAST_INLINE bool empty() const { return begin == end; }
};

struct ModelShape {
  std::uint32_t instances = 1;
  std::uint32_t steps = 1;  ///< 1 unless the tables depend on the step.
  std::uint32_t states = 0;
  std::uint32_t actions = 0;
  std::uint32_t observations = 0;    ///< 0 if agents see the state.
  std::uint64_t first_instance = 0;  ///< The number that instance 0 has among its family.

  [[nodiscard]] ROLLCAST_INLINE std::size_t rows() const {
    return std::size_t{instances} * steps * states * actions;
  }
};

/// A batch of models as outcome lists, in float64. A row is one (instance, step, state, action),
/// and is empty if the action is unavailable. Every probability is above 0. A state with no
/// available action is only ever entered by a terminal outcome.
struct ModelView : ModelShape {
  const std::uint32_t* row_begin;  ///< [row + 1], the first outcome of each row.
  const double* mean_reward;       ///< [row]

  const double* probability;   ///< [outcome]
  const std::uint32_t* entry;  ///< [outcome], the next state and kTerminalBit.
  const double* reward;        ///< [outcome]
  const float* deviation;      ///< [outcome], of Gaussian noise on the reward; null without any.
  const std::uint32_t* observation;  ///< [outcome]; null if agents see the state.

  const std::uint32_t* start_begin;  ///< [instance + 1], into the three arrays below.
  const std::uint32_t* start_state;
  const std::uint32_t* start_observation;  ///< Null if agents see the state.
  const double* start_probability;

  /// The row of action 0. The state's other actions follow it.
  [[nodiscard]] ROLLCAST_INLINE std::size_t first_row(std::uint32_t instance, std::uint32_t step,
                                                      std::uint32_t state) const {
    const std::size_t table = std::size_t{instance} * steps + (steps > 1 ? step : 0);
    return (table * states + state) * actions;
  }

  [[nodiscard]] ROLLCAST_INLINE Range outcomes(std::size_t row) const {
    return {row_begin[row], row_begin[row + 1]};
  }

  [[nodiscard]] ROLLCAST_INLINE bool available(std::size_t row) const {
    return !outcomes(row).empty();
  }

  [[nodiscard]] ROLLCAST_INLINE bool has_actions(std::size_t first) const {
    return row_begin[first] != row_begin[first + actions];
  }

  [[nodiscard]] ROLLCAST_INLINE Range starts(std::uint32_t instance) const {
    return {start_begin[instance], start_begin[instance + 1]};
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t next_state(std::uint32_t outcome) const {
    return entry[outcome] & ~kTerminalBit;
  }

  [[nodiscard]] ROLLCAST_INLINE bool terminal(std::uint32_t outcome) const {
    return entry[outcome] >= kTerminalBit;
  }
};

}  // namespace rollcast::core
