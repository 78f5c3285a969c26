#pragma once

#include <rollcast/extend.hpp>

using rollcast::extend::Feedback;
using rollcast::extend::Random;

/// Drifts in a steady wind, and is paid for the worst moment of its whole flight.
struct Drone {
  struct State {
    float x, wind, furthest;
  };
  static unsigned actions() { return 2; }
  static unsigned horizon() { return 50; }
  static unsigned cells() { return 2; }
  ROLLCAST_INLINE static unsigned cell(const State& s) { return s.x > 0 ? 1 : 0; }
  ROLLCAST_INLINE static float observe(const State& s) { return s.x; }
  ROLLCAST_INLINE static State reset(Random& random) { return {0, 0.3F * random.normal(), 0}; }
  ROLLCAST_INLINE static Feedback step(State& s, unsigned action, Random& random) {
    s.x += s.wind + (action == 1 ? 1.0F : -1.0F) + 0.1F * random.normal();
    s.furthest = fmaxf(s.furthest, fabsf(s.x));
    return {.terminated = s.furthest > 10};
  }
  ROLLCAST_INLINE static double final_reward(const State& s) { return -s.furthest; }
};

/// Learns the wind from where it has been, and leans against it.
struct Pilot {
  struct Memory {
    float mean;
  };
  ROLLCAST_INLINE static unsigned act(Memory& memory, float x, Random& /*random*/) {
    memory.mean += 0.05F * x;
    return x + memory.mean > 0 ? 0 : 1;
  }
};
