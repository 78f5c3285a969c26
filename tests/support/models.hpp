#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include <rollcast/mdp_builder.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::test {

struct RandomModel {
  std::uint32_t states = 12;
  std::uint32_t actions = 3;
  std::uint32_t steps = 1;
  std::uint32_t widest_row = 4;  ///< One row in 16 is this wide; the others have 1 to 3 outcomes.
  std::uint32_t starts = 1;
  bool all_available = true;
  std::uint32_t seed = 1;

  /// Uses only the engine's raw words, which are the same in every standard library.
  [[nodiscard]] Mdp build() const {
    std::mt19937 engine(seed);
    const auto below = [&](std::uint32_t n) { return static_cast<std::uint32_t>(engine() % n); };
    MdpBuilder builder(states, actions, steps);
    for (std::uint32_t row = 0; row < steps * states * actions; ++row) {
      const std::uint32_t action = row % actions;
      const std::uint32_t state = row / actions % states;
      if (!all_available && action != state % actions && below(3) == 0) continue;
      const std::uint32_t width = below(16) == 0 ? widest_row : 1 + below(3);
      for (std::uint32_t i = 0; i < width; ++i) {
        const double share = 2.0 * (i + 1) / (width * (width + 1));
        builder.add(state, action, {share, below(states), below(200) / 70.0 - 1, below(12) == 0},
                    row / actions / states);
      }
    }
    for (std::uint32_t i = 0; i < starts; ++i) builder.add_start(below(states), 1.0 / starts);
    return builder.build();
  }
};

/// Uneven probabilities, some of them 0, on the available actions.
inline Policy random_policy(const Mdp& mdp, std::uint32_t steps = 1) {
  std::mt19937 engine(7);
  std::vector<double> table;
  for (std::uint32_t i = 0; i < steps * mdp.states(); ++i) {
    const std::size_t first = table.size();
    double sum = 0;
    for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
      const bool available = mdp.available(i % mdp.states(), action, {.step = i / mdp.states()});
      sum += table.emplace_back(available ? engine() % 4 + (sum == 0 ? 1 : 0) : 0);
    }
    for (std::size_t j = first; j < table.size(); ++j) table[j] /= sum;
  }
  return Policy::stochastic(mdp, table, {.steps = steps});
}

/// One state that pays `reward` for ever.
inline Mdp self_loop(double reward) { return MdpBuilder(1, 1).add(0, 0, {1, 0, reward}).build(); }

}  // namespace rollcast::test
