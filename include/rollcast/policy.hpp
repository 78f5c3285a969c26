#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <rollcast/core/policy_view.hpp>
#include <rollcast/detail/rule_list.hpp>
#include <rollcast/mdp.hpp>

namespace rollcast {

/// The leading dimensions of a policy's table.
struct PolicyShape {
  std::uint32_t steps = 1;      ///< Above 1, a table for each step of an episode.
  std::uint32_t instances = 1;  ///< Above 1, a table for each instance of the model.
  /// The table goes by the observation wherever this file says "state". Otherwise the policy sees
  /// the true state, even in a model with observations.
  bool observes = false;

  bool operator==(const PolicyShape&) const = default;
};

/// An immutable Markov policy. Copies share the table. What it says of a state with no available
/// action is ignored.
class Policy {
 public:
  /// In a deterministic table: pick uniformly among the available actions of this state.
  static constexpr std::uint32_t kAnyAction = core::kUniformRule;

  /// Uniform over the available actions, in any model.
  [[nodiscard]] static Policy uniform();

  /// `actions` is indexed [instance][step][state].
  /// @throws InvalidArgument if its size does not fit, or an action is unavailable.
  [[nodiscard]] static Policy deterministic(const Mdp& mdp, std::vector<std::uint32_t> actions,
                                            PolicyShape shape = {});

  /// `probabilities` is indexed [instance][step][state][action]. Rows within 1e-5 of 1 are
  /// rescaled.
  /// @throws InvalidArgument for other rows, and for mass on an unavailable action.
  [[nodiscard]] static Policy stochastic(const Mdp& mdp, std::span<const double> probabilities,
                                         PolicyShape shape = {});

  /// From a rule for each (instance, step, state), whose probabilities are kept bit for bit.
  /// @throws InvalidArgument as the two above do.
  [[nodiscard]] static Policy from_rules(const Mdp& mdp, detail::RuleList list, PolicyShape shape);
  /// The policy that had these `rules()` and this `shape()`. Each use checks that it fits.
  [[nodiscard]] static Policy from_rules(detail::RuleList list, PolicyShape shape);

  [[nodiscard]] PolicyShape shape() const;

  /// For the same `Mdp::slice` of its model. One table for all instances is shared, not copied.
  [[nodiscard]] Policy slice(std::uint32_t first, std::uint32_t count = 1) const;

  /// The probability of each action of `mdp` in `state`.
  [[nodiscard]] std::vector<double> probabilities(const Mdp& mdp, std::uint32_t state,
                                                  At at = {}) const;

  /// @throws InvalidArgument unless the policy can act in `mdp`: the sizes match, its steps cover
  /// the horizon, and it takes only available actions. One that observes cannot tell states apart,
  /// so each must have all actions or none.
  void check_fits(const Mdp& mdp) const;

  /// The table in host memory, valid while any copy of this policy lives.
  [[nodiscard]] core::PolicyView view() const;

  [[nodiscard]] const detail::RuleList& rules() const;

  /// Whether the two have the same shape, and the same rules written in the same way.
  [[nodiscard]] bool operator==(const Policy& other) const;

 private:
  struct Data;
  explicit Policy(Data data);

  std::shared_ptr<const Data> data_;
};

}  // namespace rollcast
