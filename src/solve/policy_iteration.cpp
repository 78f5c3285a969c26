#include "solve/policy_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "solve/reachability.hpp"

namespace rollcast::exact {
namespace {

/// Ways to score a choice by where it leads, for a first policy whose episodes are short.
enum class Progress : std::uint8_t { kChance, kMeanDistance };

/// In each state, the best-scoring safe choice of those that may come nearer to an exit.
std::vector<std::uint32_t> head_for_exit(const DecisionGraph& graph, Progress measure) {
  const Endings endings = find_endings(graph);
  std::vector<std::uint32_t> policy(graph.states());
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    double best = -core::kUnbounded;
    for (const std::uint32_t choice : graph.choices_of(state)) {
      double chance = graph[choice].exit;
      double distance = 0;
      for (const Edge& edge : graph.edges(choice)) {
        if (endings.distance[edge.target] < endings.distance[state]) chance += edge.probability;
        distance += edge.probability * endings.distance[edge.target];
      }
      const double score = measure == Progress::kChance ? chance : -distance;
      if (endings.safe[choice] && chance > 0 && score > best) {
        best = score;
        policy[state] = choice;
      }
    }
  }
  return policy;
}

/// The best that can be said of any switch. A gain within the values' errors may be none.
enum class Gain : std::uint8_t { kNoSwitch, kDoubtful, kSure };

/// How far the errors of `plan` may move the advantage of `choice`.
double doubt(const DecisionGraph& graph, const Plan& plan, std::uint32_t choice) {
  double sum = plan.errors[graph[choice].state];
  for (const Edge& edge : graph.edges(choice)) sum += edge.probability * plan.errors[edge.target];
  return sum;
}

/// Switches `policy` to choices that gain `caution` times more than both `least_gain` and the
/// rounding of their state's value. As in Dijkstra's algorithm, states settle highest value first
/// and pass their gain on at once, so a distant reward crosses a long chain in one call, not one
/// state a call.
Gain improve(const DecisionGraph& graph, const Arrivals& arrivals, const Plan& plan,
             double least_gain, double caution, std::vector<std::uint32_t>& policy) {
  const std::span<const Wide> values = plan.values;
  std::vector<double> choice_gain(graph.choices());
  std::vector<double> state_gain(graph.states());
  std::vector<bool> settled(graph.states());
  std::priority_queue<std::pair<double, std::uint32_t>> queue;
  Gain best = Gain::kNoSwitch;

  const auto offer = [&](std::uint32_t choice) {
    const std::uint32_t state = graph[choice].state;
    const double gain = choice_gain[choice];
    const double threshold =
        caution * std::max(least_gain, core::kRoundoff * std::abs(values[state].high));
    if (settled[state] || std::isnan(gain) || gain <= state_gain[state] + threshold) return;
    if (policy[state] != choice && best != Gain::kSure) {
      best = gain > doubt(graph, plan, choice) ? Gain::kSure : Gain::kDoubtful;
    }
    policy[state] = choice;
    state_gain[state] = gain;
    queue.emplace(values[state].high + gain, state);
  };
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    choice_gain[choice] = graph.advantage(choice, values).at_least();
    offer(choice);
  }
  while (!queue.empty()) {
    const std::uint32_t state = queue.top().second;
    queue.pop();
    if (settled[state]) continue;
    settled[state] = true;
    for (const auto& [choice, probability] : arrivals.at(state)) {
      choice_gain[choice] += probability * state_gain[state];
      offer(choice);
    }
  }
  return best;
}

/// Of the states of `chain` that may never end, the one that pays most.
std::optional<std::uint32_t> find_endless_state(const DecisionGraph& chain) {
  const Endings endings = find_endings(chain);
  std::optional<std::uint32_t> found;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    if (endings.can_end(state) || chain[state].exit > 0) continue;
    if (!found || chain[state].reward > chain[*found].reward) found = state;
  }
  return found;
}

}  // namespace

Plan maximize(const DecisionGraph& graph, double least_gain) {
  Plan plan = maximize_from(graph, head_for_exit(graph, Progress::kChance), least_gain);
  if (plan.proved()) return plan;
  // The likeliest step forward may risk a long fall back, and so take exponentially long.
  return maximize_from(graph, head_for_exit(graph, Progress::kMeanDistance), least_gain);
}

Plan maximize_from(const DecisionGraph& graph, std::vector<std::uint32_t> policy,
                   double least_gain) {
  const Arrivals arrivals(graph);
  Plan plan{evaluate_chain(graph.follow(policy)), policy};
  double caution = 1;
  while (plan.proved()) {
    const double rounding =
        std::max(core::kRoundoff * std::min(plan.largest_size(), 1.0), kLeastMargin / 8);
    policy = plan.policy;
    const Gain gain =
        improve(graph, arrivals, plan, least_gain > 0 ? least_gain : rounding, caution, policy);
    if (gain == Gain::kNoSwitch) break;
    // Asking for more each time rules out a cycle of doubtful gains.
    const bool doubtful = gain == Gain::kDoubtful;
    if (doubtful) caution *= 2;

    const DecisionGraph chain = graph.follow(policy);
    if (const auto endless = find_endless_state(chain)) {
      if (doubtful) continue;
      plan.unbounded_state = endless;
      break;
    }
    ChainValues improved = evaluate_chain(chain);
    if (improved.proved()) {
      plan = {std::move(improved), policy};
    } else {
      // Tiny gains can buy episodes too long to evaluate. Try again with the larger ones only.
      caution *= 16;
    }
  }
  return plan;
}

}  // namespace rollcast::exact
