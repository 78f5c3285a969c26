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
  std::uint32_t observations = 0;
  bool noisy = false;

  /// Uses only the engine's raw words, which are the same in every standard library.
  [[nodiscard]] Mdp build() const {
    std::mt19937 engine(seed);
    const auto below = [&](std::uint32_t n) { return static_cast<std::uint32_t>(engine() % n); };
    MdpBuilder builder(states, actions, steps);
    if (observations > 0) builder.observe(observations);
    const auto observe = [&] { return observations > 0 ? below(observations) : 0; };
    for (std::uint32_t row = 0; row < steps * states * actions; ++row) {
      const std::uint32_t action = row % actions;
      const std::uint32_t state = row / actions % states;
      if (!all_available && action != state % actions && below(3) == 0) continue;
      const std::uint32_t width = below(16) == 0 ? widest_row : 1 + below(3);
      for (std::uint32_t i = 0; i < width; ++i) {
        const double share = 2.0 * (i + 1) / (width * (width + 1));
        const Outcome outcome{share,
                              below(states),
                              below(200) / 70.0 - 1,
                              below(12) == 0,
                              noisy ? static_cast<float>(below(3)) : 0,
                              observe()};
        builder.add(state, action, outcome, row / actions / states);
      }
    }
    for (std::uint32_t i = 0; i < starts; ++i) {
      const std::uint32_t state = below(states);
      builder.add_start(state, 1.0 / starts, observe());
    }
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

/// The same over observations, in a model where every action is available.
inline Policy random_observing_policy(const Mdp& mdp, std::uint32_t steps = 1) {
  std::vector<double> table;
  const Mdp seen =
      RandomModel{.states = mdp.observations(), .actions = mdp.actions()}.build().with_horizon(
          steps);
  const Policy policy = random_policy(seen, steps);
  for (std::uint32_t i = 0; i < steps * seen.states(); ++i) {
    const auto row = policy.probabilities(seen, i % seen.states(), {.step = i / seen.states()});
    table.insert(table.end(), row.begin(), row.end());
  }
  return Policy::stochastic(mdp, table, {.steps = steps, .observes = true});
}

/// `count` models like `shape`, with consecutive seeds, as one batch.
inline Mdp random_batch(RandomModel shape, std::uint32_t count) {
  std::vector<Mdp> models;
  for (; models.size() < count; ++shape.seed) models.push_back(shape.build());
  return Mdp::stack(models);
}

/// One state that pays `reward` for ever.
inline Mdp self_loop(double reward) { return MdpBuilder(1, 1).add(0, 0, {1, 0, reward}).build(); }

}  // namespace rollcast::test
