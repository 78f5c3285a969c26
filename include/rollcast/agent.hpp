#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <rollcast/bandit.hpp>
#include <rollcast/built_in.hpp>

// The agents that play bandits. docs/bandits.md has their formulas. All break ties at random.
namespace rollcast {

namespace agents {

struct Uniform {};

struct Fixed {
  std::vector<std::uint32_t> arms{0};  ///< One, or one for each context.
};

/// Greedy with an `epsilon` of 0.
struct EpsilonGreedy {
  double epsilon = 0.1;
  double initial = 0;  ///< The estimate of an arm that it has not tried.
};

struct Ucb1 {
  std::optional<double> c;  ///< Multiplies the bonus: 1, or the deviation of Gaussian rewards.
};

struct KlUcb {};

/// With a Beta posterior for Bernoulli rewards, and a Gaussian one for Gaussian rewards.
struct Thompson {};

/// For Bernoulli rewards alone.
struct Exp3 {
  std::optional<double> eta;  ///< By default it falls as sqrt(log(arms) / (t x arms)).
  double gamma = 0;           ///< The chance of a uniform arm.
};

struct LinUcb {
  std::optional<double> alpha;  ///< 1, or the deviation of the rewards if that is larger.
  std::optional<double> ridge;  ///< 1, over the squared length of a given theta that is longer.
};

struct LinearThompson {
  std::optional<double> scale;  ///< 1/2, or the deviation of the rewards if that is larger.
  std::optional<double> ridge;  ///< 1, over the squared length of a given theta that is longer.
};

}  // namespace agents

using Agent =
    std::variant<agents::Uniform, agents::Fixed, agents::EpsilonGreedy, agents::Ucb1, agents::KlUcb,
                 agents::Thompson, agents::Exp3, agents::LinUcb, agents::LinearThompson>;

/// @throws InvalidArgument if a parameter is out of range, or the agent cannot play the bandit.
void check_fits(const Agent& agent, const Bandit& bandit);

/// Reads `name` or `name:key=value,key=value`, such as `epsilon-greedy:epsilon=0.1`.
/// @throws InvalidArgument that lists what exists, for an unknown name, key or value.
[[nodiscard]] Agent open_agent(std::string_view spec);
[[nodiscard]] std::vector<BuiltIn> built_in_agents();

}  // namespace rollcast
