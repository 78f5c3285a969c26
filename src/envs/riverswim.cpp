#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast {

Mdp riverswim(std::uint32_t states) {
  constexpr std::uint32_t kLeft = 0;
  constexpr std::uint32_t kRight = 1;
  constexpr std::uint32_t kHorizon = 20;
  constexpr std::uint32_t kMaxStates = 1U << 22;
  model::check_range("the number of states", states, 2, kMaxStates);
  const std::uint32_t last = states - 1;
  MdpBuilder builder(states, 2);
  builder.add(0, kLeft, {1, 0, 0.005});
  builder.add(0, kRight, {0.4, 0}).add(0, kRight, {0.6, 1});
  for (std::uint32_t state = 1; state < last; ++state) {
    builder.add(state, kLeft, {1, state - 1});
    builder.add(state, kRight, {0.05, state - 1});
    builder.add(state, kRight, {0.6, state});
    builder.add(state, kRight, {0.35, state + 1});
  }
  builder.add(last, kLeft, {1, last - 1});
  builder.add(last, kRight, {0.4, last - 1, 1}).add(last, kRight, {0.6, last, 1});
  return builder.build().with_horizon(kHorizon);
}

}  // namespace rollcast
