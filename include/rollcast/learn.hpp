#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <rollcast/built_in.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/learning/views.hpp>
#include <rollcast/curve.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>
#include <rollcast/trajectories.hpp>

// Agents that learn from their own steps. docs/learning.md has their formulas.
namespace rollcast {

inline constexpr std::uint32_t kMaxLearningSteps = (1U << 31) - 256;

using core::Decay;

/// A number from 0 to 1 that goes from `first` to `last`, and then stays.
struct Schedule {
  double first = 0;
  std::optional<double> last;  ///< Without it, the number is constant.
  /// How long that takes, in the steps or episodes that the run is given; by default all of them.
  std::optional<std::uint32_t> over;
  Decay decay = Decay::kLinear;
};

namespace agents {

template <bool kOnPolicy>
struct TemporalDifference {
  Schedule step_size{0.1};
  Schedule epsilon{0.1};
  double power = 0;  ///< Divides the step size by the visits to the (state, action), to this power.
  double initial = 0;  ///< Of Q.
  /// By default the model's. If that is 1 and one table serves a horizon H, it is 0.99, or
  /// 1 - 1/H if that is larger.
  std::optional<double> discount;
  bool per_step = false;  ///< A table for each step, as it always has if the model has.
};

using QLearning = TemporalDifference<false>;
using Sarsa = TemporalDifference<true>;

struct RMax {
  std::uint32_t visits = 20;         ///< After which a (state, action) is known.
  std::optional<double> max_reward;  ///< By default the instance's largest.
  /// By default the model's. With neither it nor a horizon: 0.99, or 0.99999 if no reward is above
  /// 0.
  std::optional<double> discount;
};

}  // namespace agents

using OnlineAgent = std::variant<agents::QLearning, agents::Sarsa, agents::RMax>;

/// Reads `name` or `name:key=value,key=value`, such as `sarsa:step_size=0.5`.
/// @throws InvalidArgument that lists what exists, for an unknown name, key or value.
[[nodiscard]] OnlineAgent open_online_agent(std::string_view spec);
[[nodiscard]] std::vector<BuiltIn> built_in_online_agents();

/// @throws InvalidArgument if a parameter is out of range, or the agent cannot learn in the model.
void check_fits(const OnlineAgent& agent, const Mdp& mdp);

struct LearnOptions {
  std::uint64_t runs = 1000;              ///< In all; a multiple of the model's instances.
  std::uint32_t steps = 100'000;          ///< Of each run, with resets.
  std::optional<std::uint32_t> episodes;  ///< Each run plays this many, in place of `steps`.
  std::uint64_t seed = 0;
  std::uint64_t first_run = 0;  ///< Of each instance. A run is the same alone and among others.
  /// The steps, or the episodes, after which the policies are judged. The last always is one.
  std::vector<std::uint32_t> checkpoints;
  std::vector<double> quantiles{0.05, 0.5, 0.95};
  bool record = false;  ///< Only for a number of steps.
  SolveOptions exact;
};

/// The runs at a checkpoint.
struct LearningPoint {
  std::uint32_t time = 0;  ///< In steps, or in episodes.
  /// The exact value of each run's policy without exploration, over the runs that have one.
  Summary value;
  /// The runs whose policy may never end an episode. Only without horizon and discount are there
  /// any.
  std::uint64_t endless_runs = 0;
  /// Each run's mean return since the checkpoint before, over the runs that ended an episode.
  Summary mean_return;
  double steps = 0;  ///< So far, of a mean run.
  double episodes = 0;
};

/// Every step, as [step][run] in the memory of the back end.
struct LearningHistory {
  Trajectories steps;
  Buffer<float> propensity;  ///< The probability with which the action was taken.
  Portion portion;           ///< The runs that it is of: with several ranks, this one's.
};

struct LearnResult {
  std::vector<LearningPoint> curve;  ///< The last is of the learned policies.
  std::vector<double> quantiles;     ///< Their levels.
  bool counts_episodes = false;
  double optimal_value = 0;  ///< Averaged over instances, and as if the states were seen.
  Summary mean_return;       ///< Each run's, over all its episodes.

  std::vector<Policy> policies;  ///< [run], each for its instance alone.
  std::vector<double> values;    ///< [run]; NaN if it is endless.
  /// [run][step][state][action], with -infinity where that is unavailable. Empty for R-max.
  std::vector<float> q_values;
  std::optional<LearningHistory> history;

  std::uint64_t steps = 0;   ///< Of all runs.
  std::uint64_t digest = 0;  ///< The wrapping sum of a hash of each run's results.
  Backend backend = Backend::kAuto;
};

/// Independent runs, each with an agent of its own, ordered by instance. In a model with
/// observations the agent sees only those.
/// @throws InvalidArgument if the agent does not fit the model, or that cannot be solved.
[[nodiscard]] LearnResult learn(const Context& context, const Mdp& mdp, const OnlineAgent& agent,
                                const LearnOptions& options = {});

}  // namespace rollcast
