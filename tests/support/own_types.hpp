#pragma once

#include <cstdint>

#include <rollcast/core/maths.hpp>
#include <rollcast/extend/concepts.hpp>

// A user's types, which between them use every member that they may have.
namespace rollcast::test {

using extend::Feedback;
using extend::Random;

/// A walk on a line, in a wind. It ends beyond +-`edge`, and its last step also pays how far right
/// it has ever been.
struct Walk {
  struct State {
    double x;
    double furthest;
  };

  double wind = 0;
  double edge = 3;

  static std::uint32_t actions() { return 2; }
  static std::uint32_t horizon() { return 12; }
  static std::uint32_t cells() { return 2; }
  ROLLCAST_INLINE static std::uint32_t cell(const State& state) { return state.x > 0 ? 1 : 0; }
  ROLLCAST_INLINE static double observe(const State& state) { return state.x; }
  ROLLCAST_INLINE static double final_reward(const auto& state) { return state.furthest; }

  ROLLCAST_INLINE State reset(Random& random) const { return {wind * random.uniform(-1, 1), 0}; }

  ROLLCAST_INLINE Feedback step(State& state, std::uint32_t action, Random& random) const {
    state.x += 2.0 * action - 1 + wind * core::sin_of(state.x) * random.normal();
    if (state.x > state.furthest) state.furthest = state.x;
    return {-0.25, state.x > edge || state.x < -edge};
  }
};

/// Turns back once it is beyond +-`turn`, and by chance slips. It keeps its heading across
/// episodes.
struct Pacer {
  struct Memory {
    std::uint32_t heading;
    float earned;
  };

  double turn = 1.5;
  double slip = 0;

  ROLLCAST_INLINE std::uint32_t act(Memory& memory, double x, Random& random) const {
    if (x > turn || x < -turn) memory.heading = x < 0 ? 1 : 0;
    return random.chance(slip * (1 + memory.earned / 4)) ? random.below(2) : memory.heading;
  }

  ROLLCAST_INLINE static void remember(Memory& memory, std::uint32_t /*action*/, float reward) {
    memory.earned += reward;
  }

  ROLLCAST_INLINE static void reset(Memory& memory, Random& /*random*/) { memory.earned = 0; }
};

/// In the tiger problem, listens until one side leads by two.
struct Listener {
  struct Memory {
    int lead;
    bool listened;
  };

  ROLLCAST_INLINE static std::uint32_t act(Memory& memory, std::uint32_t heard,
                                           Random& /*random*/) {
    const int lead = memory.listened ? memory.lead + (heard == 0 ? 1 : -1) : 0;
    memory = {lead, lead > -2 && lead < 2};
    if (memory.listened) return 0;
    return lead > 0 ? 2 : 1;
  }
};

}  // namespace rollcast::test
