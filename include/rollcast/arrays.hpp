#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <rollcast/mdp.hpp>
#include <rollcast/names.hpp>

namespace rollcast {

/// Numbers that the caller owns, with a letter for each axis, in any order:
///
///     i instance   h step   s state   a action   n next state   r reward   o observation
///
/// They are the same all along an axis that the array does not have.
struct ArrayView {
  std::string axes;
  std::vector<std::uint32_t> shape;
  /// Without `indices`, every element, with the last axis varying fastest.
  std::span<const double> values;
  /// Makes the array sparse: [value][axis], in any order. Repeats add up, and the rest is 0.
  std::optional<std::span<const std::uint32_t>> indices;
};

/// A model in any of the textbook forms. The axes in brackets may be left out.
///
///     make_mdp({.transition = {"san", {states, actions, states}, p},
///               .reward = ArrayView{"sa", {states, actions}, r}});
struct MdpArrays {
  /// [ih]san: p(s' | s, a). With r too: the joint p(s', r | s, a). A row of zeros is unavailable.
  ArrayView transition;
  /// [ihsanro]: such as r(s, a) or r(s, a, s'). With r, the rewards that the r axis stands for.
  std::optional<ArrayView> reward;
  /// [ihsan]r: p(r | s, a, s'), unless `transition` has the r axis.
  std::optional<ArrayView> reward_probability;
  /// Each reward is the probability of being paid 1, and otherwise 0.
  bool bernoulli = false;
  /// [ihsanro]: of Gaussian noise on the reward.
  std::optional<ArrayView> deviation;

  /// [i]s: 1 where entering the state ends the episode, else 0. Its own rows are ignored.
  std::optional<ArrayView> terminal;
  /// [i]s: the start distribution. Without it, episodes start in state 0.
  std::optional<ArrayView> start;

  /// [ihsan]o: p(o | s, a, s').
  std::optional<ArrayView> observation;
  /// [i][s]o: p(o | s) at the start. Needed unless `observation` goes by the next state alone.
  std::optional<ArrayView> start_observation;

  Names state_names;
  Names action_names;
  Names observation_names;
};

/// Keeps only the outcomes with a probability above 0, and reads the other arrays only there.
/// With an h axis, the horizon is its length.
/// @throws InvalidArgument naming the array, or the state and the action, and the cause.
[[nodiscard]] Mdp make_mdp(const MdpArrays& arrays);

/// p(s' | s, a) for each s'; all 0 if the action is unavailable.
[[nodiscard]] std::vector<double> next_state_probabilities(const Mdp& mdp, std::uint32_t state,
                                                           std::uint32_t action, At at = {});

/// r(s, a); NaN if the action is unavailable.
[[nodiscard]] double expected_reward(const Mdp& mdp, std::uint32_t state, std::uint32_t action,
                                     At at = {});

/// One term of a distribution of rewards.
struct RewardTerm {
  double probability = 1;
  double reward = 0;
  float deviation = 0;  ///< Of Gaussian noise that is added to the reward.

  bool operator==(const RewardTerm&) const = default;
};

/// p(r | s, a, s'), lowest reward first; empty if the action never leads to `next_state`.
[[nodiscard]] std::vector<RewardTerm> reward_distribution(const Mdp& mdp, std::uint32_t state,
                                                          std::uint32_t action,
                                                          std::uint32_t next_state, At at = {});

}  // namespace rollcast
