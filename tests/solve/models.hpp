#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/mdp_builder.hpp>
#include <rollcast/solve.hpp>

namespace rollcast::test {

inline Outcome go(std::uint32_t next, double reward = 0, double probability = 1) {
  return {.probability = probability, .next_state = next, .reward = reward};
}

inline Outcome finish(double reward = 0, double probability = 1) {
  return {.probability = probability, .reward = reward, .terminal = true};
}

/// The model with a horizon, with a discount, and with neither.
inline std::vector<Mdp> each_objective(const Mdp& mdp) {
  return {mdp.with_horizon(20), mdp.with_discount(0.9), mdp};
}

inline Solution solved(const Mdp& mdp) { return solve(Context::reference(), mdp); }

inline Values evaluated(const Mdp& mdp, const Policy& policy = Policy::uniform()) {
  return evaluate(Context::reference(), mdp, policy);
}

inline std::uint32_t label(const Solution& solution, std::uint32_t state, At at = {}) {
  return solution.policy.view().rule(at.instance, at.step, state);
}

/// Checks the value at the start, within its own bound, and that the policy earns it.
inline void expect_optimum(const Mdp& mdp, double expected) {
  const Solution solution = solved(mdp);
  EXPECT_NEAR(solution.value, expected, solution.error_bound);
  EXPECT_NEAR(evaluated(mdp, solution.policy).value, expected,
              2e-9 * std::max(1.0, std::abs(expected)));
}

/// A square grid where 'H' ends the episode and 'G' does so paying 1. A move slips to each side
/// with probability `slip`.
inline Mdp slippery_grid(const std::vector<std::string>& map, double slip, double step_reward = 0,
                         double hole_reward = 0) {
  constexpr std::array<std::array<int, 2>, 4> kMoves{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  const int side = static_cast<int>(map.size());
  MdpBuilder builder(side * side, 4);
  for (int cell = 0; cell < side * side; ++cell) {
    if (map[cell / side][cell % side] != '.') builder.end_in(cell);
    for (int action = 0; action < 4; ++action) {
      for (const int turn : {0, 1, 3}) {
        const auto [down, right] = kMoves[(action + turn) % 4];
        const int row = std::clamp(cell / side + down, 0, side - 1);
        const int column = std::clamp(cell % side + right, 0, side - 1);
        const char tile = map[row][column];
        const double reward = tile == 'G' ? 1 : step_reward + (tile == 'H' ? hole_reward : 0);
        builder.add(cell, action, go(row * side + column, reward, turn == 0 ? 1 - 2 * slip : slip));
      }
    }
  }
  return builder.build();
}

inline Mdp frozen_lake() {
  return slippery_grid({"........", "........", "...H....", ".....H..", "...H....", ".HH...H.",
                        ".H..H.H.", "...H...G"},
                       1.0 / 3);
}

struct RandomShape {
  std::uint32_t states = 4;
  std::uint32_t actions = 3;
  std::uint32_t steps = 1;
  std::uint32_t ends_one_in = 5;  ///< How rare terminal outcomes are; 0 for none.
  bool loops_pay = true;          ///< Whether an outcome that goes on may pay above 0.
  double penalty = 0;             ///< Added to the reward of one outcome in six.
};

/// Small whole rewards, often 0, make for ties and free loops.
inline Mdp random_model(std::uint32_t seed, const RandomShape& shape) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(random() % count);
  };
  MdpBuilder builder(shape.states, shape.actions, shape.steps);
  for (std::uint32_t row = 0; row < shape.steps * shape.states * shape.actions; ++row) {
    const std::uint32_t action = row % shape.actions;
    const std::uint32_t state = row / shape.actions % shape.states;
    if (action != state % shape.actions && below(4) == 0) continue;
    const std::uint32_t count = 1 + below(3);
    for (std::uint32_t i = 0; i < count; ++i) {
      const bool terminal = shape.ends_one_in > 0 && below(shape.ends_one_in) == 0;
      const double reward = below(2) == 0 ? 0 : below(terminal || shape.loops_pay ? 6 : 3) - 3.0;
      const double probability = 2.0 * (i + 1) / (count * (count + 1));
      const double penalty = shape.penalty != 0 && below(6) == 0 ? shape.penalty : 0;
      builder.add(state, action, {probability, below(shape.states), reward + penalty, terminal},
                  row / shape.actions / shape.states);
    }
  }
  return builder.build();
}

}  // namespace rollcast::test
