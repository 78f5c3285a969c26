#include "offline/support.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <fmt/format.h>

#include "offline/importance.hpp"

namespace rollcast::offline {
namespace {

/// Calls `visit(episode, step)` for each step that the target policy could have come to.
template <class Visit>
void for_each_reached(const Sample& sample, const Visit& visit) {
  for (const Episode& episode : sample.episodes) {
    for (std::uint32_t step = 0; step < episode.steps.size(); ++step) {
      visit(episode, step);
      if (episode.ratios[step] == 0) break;
    }
  }
}

std::uint64_t place_of(std::uint32_t step, std::uint32_t state) {
  return std::uint64_t{step} << 32 | state;
}

/// What the log shows of the logging policy: the propensity of each action in each place.
using Behaviour = std::unordered_map<std::uint64_t, std::map<std::uint32_t, double>>;

/// Nothing, if an action has two propensities in one place, or a place's add up to more than 1.
std::optional<Behaviour> behaviour_of(const Sample& sample, bool per_step) {
  constexpr double kRounding = 1e-3;
  Behaviour behaviour;
  for (const Episode& episode : sample.episodes) {
    for (std::uint32_t step = 0; step < episode.steps.size(); ++step) {
      const LoggedStep& taken = episode.steps[step];
      const double known = behaviour[place_of(per_step ? step : 0, taken.state)]
                               .try_emplace(taken.action, taken.propensity)
                               .first->second;
      if (std::abs(known - taken.propensity) > kRounding * known) return std::nullopt;
    }
  }
  for (const auto& [place, actions] : behaviour) {
    double sum = 0;
    for (const auto& [action, propensity] : actions) sum += propensity;
    if (sum > 1 + kRounding) return std::nullopt;
  }
  return behaviour;
}

/// Where the logged actions' propensities add up to 1, no other action is ever taken.
std::string find_unlogged_action(const Sample& sample) {
  std::optional<Behaviour> behaviour = behaviour_of(sample, false);
  const bool per_step = !behaviour;
  if (per_step) behaviour = behaviour_of(sample, true);
  if (!behaviour) return "";
  const core::ModelView model = sample.tables.view();
  const core::PolicyView policy = sample.target.view();
  const bool steps_differ = per_step || policy.steps > 1 || model.steps > 1;
  std::unordered_set<std::uint64_t> checked;
  std::string found;
  for_each_reached(sample, [&, &known = *behaviour](const Episode& episode, std::uint32_t step) {
    const std::uint32_t state = episode.steps[step].state;
    if (!found.empty() || !checked.insert(place_of(steps_differ ? step : 0, state)).second) return;
    const auto& logged = known.at(place_of(per_step ? step : 0, state));
    double rest = 1;
    for (const auto& [action, propensity] : logged) rest -= propensity;
    policy.for_each_action(
        policy.rule(0, step, state), model, model.first_row(0, step, state),
        [&](std::uint32_t action, double chance) {
          // The ratio that the action would have, were it given all that rounding leaves.
          constexpr double kAbsurdRatio = 1000;
          if (!found.empty() || logged.contains(action) ||
              chance < kAbsurdRatio * std::max(rest, 1e-9))
            return;
          found = fmt::format("the policy takes action {} in {}, and the logging policy never does",
                              sample.tables.action_names()[action],
                              sample.tables.describe(state, {per_step ? step : 0}));
        });
  });
  return found;
}

/// A ratio's mean is the chance that the target picks an action that could have been logged.
std::string find_missing_mass(const Sample& sample) {
  constexpr double kRounding = 0.005;  // Of a propensity with two digits.
  std::vector<double> ratios;
  double slack = 0;
  for_each_reached(sample, [&](const Episode& episode, std::uint32_t step) {
    ratios.push_back(episode.ratios[step]);
    const double propensity = episode.steps[step].propensity;
    if (std::abs(std::remainder(propensity, 2 * kRounding)) < 1e-7)
      slack += ratios.back() * kRounding / std::max(propensity - kRounding, kRounding);
  });
  const OffPolicyEstimate mean = mean_of(ratios);
  // The second term keeps a few equal ratios from passing for proof.
  const double error =
      std::sqrt(mean.standard_error * mean.standard_error + 1 / static_cast<double>(ratios.size()));
  const bool missing = 1 - mean.value > 5 * error + slack / static_cast<double>(ratios.size());
  if (!missing) return "";
  return fmt::format("about {:.2g}% of the policy's actions are ones that the log does not show",
                     100 * (1 - mean.value));
}

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The most that `sign` x a reward is, in the log and in the model.
struct ExtremeRewards {
  double going_on = -kInfinity;
  double any = -kInfinity;

  ExtremeRewards(const Sample& sample, double sign) {
    const auto add = [&](double reward, bool ends) {
      any = std::max(any, sign * reward);
      if (!ends) going_on = std::max(going_on, sign * reward);
    };
    for (const Episode& episode : sample.episodes) {
      for (const LoggedStep& taken : episode.steps)
        add(taken.reward, episode.terminated && &taken == &episode.steps.back());
    }
    if (sample.tables.stands_in()) return;
    const core::ModelView model = sample.tables.view();
    for (std::uint32_t i = 0; i < sample.tables.outcome_count(); ++i)
      add(model.reward[i], model.terminal(i));
  }
};

/// The most that a return can be, with such rewards.
double extreme_return(const Sample& sample, ExtremeRewards rewards) {
  const auto [going_on, any] = rewards;
  // The best episode is as short or as long as can be.
  const double before_last =
      sample.tables.horizon() ? sample.tables.horizon().value_or(1) - 1 : kInfinity;
  const double last = std::pow(sample.discount, before_last);
  const double scale = sample.discount < 1 ? (1 - last) / (1 - sample.discount) : before_last;
  if (going_on == -kInfinity || before_last == 0) return any;
  return std::max(any, (going_on == 0 ? 0 : going_on * scale) + last * any);
}

}  // namespace

std::string lack_of_support(const Sample& sample) {
  const std::string action = find_unlogged_action(sample);
  return action.empty() ? find_missing_mass(sample) : action;
}

// How far a return is from either extreme is never negative. So the episodes that the log cannot
// show would only add to that distance, and the reweighted ones give the least that it is.
void bound(const Sample& sample, OffPolicyResult& result) {
  constexpr double kNormalQuantile = 1.96;
  std::vector<double> weights = weights_of(sample);
  // Propensities that were rounded down would claim more than the whole.
  const double excess = std::max(mean_of(weights).value, 1.0);
  for (double& weight : weights) weight /= excess;
  const std::vector<double> returns = returns_of(sample);
  const auto towards = [&](double sign, double& reward) {
    const ExtremeRewards rewards(sample, sign);
    reward = sign * rewards.any;
    const double extreme = extreme_return(sample, rewards);
    std::vector<double> distances(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      distances[i] = sample.episodes[i].finished ? weights[i] * (extreme - sign * returns[i]) : 0;
    }
    const OffPolicyEstimate distance = mean_of(distances);
    // fmax passes over NaN, which an infinite extreme or a single episode gives.
    const double likely = distance.value - kNormalQuantile * distance.standard_error;
    // What has a chance of 3.7 / n is missing from 2.5% of samples, and adds nothing to their
    // error.
    const double if_missed = distance.value * (1 - 3.7 / static_cast<double>(weights.size()));
    return sign * (extreme - std::fmax(std::min(likely, if_missed), 0));
  };
  const double lower = towards(-1, result.lowest_reward) + 0.0;
  const double upper = towards(1, result.highest_reward);
  result.lower_bound = std::min(lower, upper);
  result.upper_bound = std::max(lower, upper);
}

}  // namespace rollcast::offline
