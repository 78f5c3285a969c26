#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// The most instances x horizon x states that an exact answer holds values for.
inline constexpr std::uint64_t kMaxHorizonValues = 1U << 28;

struct SolveOptions {
  /// The largest error to accept in a value; relative to that value, above 1.
  double tolerance = 1e-9;
};

/// The expected return from every state, under one policy.
struct Values {
  double value = 0;        ///< At the start distribution, averaged over instances.
  double error_bound = 0;  ///< Of `value` and each of `instance_values`, rounding included.
  std::vector<double> instance_values;  ///< [instance], at the start distribution.

  std::uint32_t steps = 1;  ///< The horizon, or 1 without one.
  std::uint32_t states = 0;
  /// 0, unless the policy observes. Then V depends on the observation too, which is a further
  /// index.
  std::uint32_t observations = 0;
  std::vector<double> state_values;  ///< [instance][step][state]
  /// Every finite V is within this x max(1, |V|). It meets the tolerance, unless rounding forbids
  /// that where far larger gains and losses cancel.
  double state_error_bound = 0;

  Backend backend = Backend::kCpu;  ///< The one that ran.

  /// V(state). @throws InvalidArgument if the policy observes.
  [[nodiscard]] double of(std::uint32_t state, At at = {}) const;
  /// V(state) when `observation` is seen there. If the policy observes, it is NaN for a pair that
  /// no step is taken from.
  [[nodiscard]] double seeing(std::uint32_t state, std::uint32_t observation, At at = {}) const;
};

/// The optimal values, and a policy that earns them.
struct Solution : Values {
  /// Deterministic, and per step if there is a horizon. Actions tie within 1e-9 x max(1, |V|), and
  /// it takes the lowest; with neither horizon nor discount, the lowest that nears the end.
  Policy policy = Policy::uniform();
};

/// How much less a policy earns than the optimum.
struct Suboptimality {
  double value = 0;                     ///< At the start distribution, averaged over instances.
  double error_bound = 0;               ///< Of `value` and each of `instance_values`.
  std::vector<double> instance_values;  ///< [instance], never below 0.
  Backend backend = Backend::kCpu;      ///< The one that ran.
};

/// Solves for the model's horizon and discount; with neither, for the total reward. There a state
/// that cannot avoid losing reward for ever has the value -infinity. A model with observations is
/// solved as if its states were seen.
/// @throws InvalidArgument if a value is unbounded, or the tolerance cannot be proved.
[[nodiscard]] Solution solve(const Context& context, const Mdp& mdp,
                             const SolveOptions& options = {});

/// The exact values of `policy`. With neither horizon nor discount, a state from which the episode
/// may never end has the value NaN.
/// @throws EndlessEpisode if an episode can start in such a state.
/// @throws InvalidArgument if the policy does not fit the model, or the tolerance cannot be proved.
[[nodiscard]] Values evaluate(const Context& context, const Mdp& mdp, const Policy& policy,
                              const SolveOptions& options = {});

/// Both solves and evaluates, and throws as they do.
[[nodiscard]] Suboptimality suboptimality(const Context& context, const Mdp& mdp,
                                          const Policy& policy, const SolveOptions& options = {});

/// The expected number of steps in an episode, and as V those left from each state. A horizon cuts
/// an episode short, and a discount does not. It is infinite where the episode may never end.
/// @throws InvalidArgument if the policy does not fit the model, or the tolerance cannot be proved.
[[nodiscard]] Values expected_length(const Context& context, const Mdp& mdp, const Policy& policy,
                                     const SolveOptions& options = {});

/// Q when `values` follow, indexed [instance][step][state][action]. Unavailable actions get
/// -infinity.
/// @throws InvalidArgument if `values` are not of the model's sizes, or of a policy that observes.
[[nodiscard]] std::vector<double> q_values(const Context& context, const Mdp& mdp,
                                           const Values& values);

/// 1 for each action that ties for the best and otherwise 0, indexed as q_values.
[[nodiscard]] std::vector<std::uint8_t> optimal_action_mask(const Context& context, const Mdp& mdp,
                                                            const Solution& solution);

/// The q_values of one state.
[[nodiscard]] std::vector<double> action_values(const Mdp& mdp, const Values& values,
                                                std::uint32_t state, At at = {});

/// The actions that tie for the best in `state`, lowest first.
[[nodiscard]] std::vector<std::uint32_t> optimal_actions(const Mdp& mdp, const Solution& solution,
                                                         std::uint32_t state, At at = {});

}  // namespace rollcast
