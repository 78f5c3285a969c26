#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// The most instances x horizon x states that `solve` and `evaluate` hold values for.
inline constexpr std::uint64_t kMaxHorizonValues = 1U << 28;

/// With neither horizon nor discount, a policy may keep an episode going for ever.
class EndlessEpisode : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

struct SolveOptions {
  /// The largest error bound to accept; relative, for values above 1.
  double tolerance = 1e-9;
};

/// The expected return from every state, under one policy.
struct Values {
  double value = 0;  ///< At the start distribution, averaged over instances.
  /// Holds for `value` and for every finite V, rounding included. A Q adds one backup's rounding.
  double error_bound = 0;
  std::vector<double> instance_values;  ///< [instance], at the start distribution.

  std::uint32_t steps = 1;  ///< The horizon, or 1 without one.
  std::uint32_t states = 0;
  std::vector<double> state_values;  ///< [instance][step][state]

  /// V(state).
  [[nodiscard]] double of(std::uint32_t state, At at = {}) const;
};

/// The optimal values, and a policy that earns them.
struct Solution : Values {
  /// Deterministic, and per step if there is a horizon. Actions tie within 1e-9 x max(1, |V|), and
  /// it takes the lowest; with neither horizon nor discount, the lowest that nears the end.
  Policy policy = Policy::uniform();
};

/// Solves for the model's horizon and discount; with neither, for the total reward. There a state
/// that cannot avoid losing reward for ever has the value -infinity.
/// @throws InvalidArgument if a value is unbounded, or the tolerance cannot be proved.
[[nodiscard]] Solution solve(const Context& context, const Mdp& mdp,
                             const SolveOptions& options = {});

/// The exact values of `policy`. With neither horizon nor discount, a state from which the episode
/// may never end has the value NaN.
/// @throws EndlessEpisode if an episode can start in such a state.
/// @throws InvalidArgument if the policy does not fit the model, or the tolerance cannot be proved.
[[nodiscard]] Values evaluate(const Context& context, const Mdp& mdp, const Policy& policy,
                              const SolveOptions& options = {});

/// Q(state, action) for each action, when `values` follow. Unavailable actions get -infinity.
[[nodiscard]] std::vector<double> action_values(const Mdp& mdp, const Values& values,
                                                std::uint32_t state, At at = {});

/// The actions that tie for the best in `state`, lowest first.
[[nodiscard]] std::vector<std::uint32_t> optimal_actions(const Mdp& mdp, const Solution& solution,
                                                         std::uint32_t state, At at = {});

}  // namespace rollcast
