#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>

namespace rollcast::detail {

/// Where a launch writes one transition for each lane.
struct OutcomesView {
  std::uint32_t* next_state;
  std::uint32_t* next_observation;  ///< Null in a model without observations.
  float* reward;
  std::uint8_t* terminated;

  template <class W>
  ROLLCAST_INLINE void write(std::uint32_t first, const core::Move<W>& move) const {
    using core::select;
    using core::store_as;
    store_as(next_state + first, move.next.state);
    if (next_observation != nullptr) store_as(next_observation + first, move.next.observation);
    store_as(reward + first, move.reward);
    store_as(terminated + first, select(move.terminated, W(1U), W(0U)));
  }
};

}  // namespace rollcast::detail
