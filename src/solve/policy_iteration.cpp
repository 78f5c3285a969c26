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

/// Switches `policy` to choices that gain more than `threshold`, and returns the largest gain that
/// a switch made, or 0. As in Dijkstra's algorithm, states settle highest value first and pass
/// their gain on at once, so a distant reward crosses a long chain in one call, not one state a
/// call.
double improve(const DecisionGraph& graph, const Arrivals& arrivals, std::span<const Wide> values,
               double threshold, std::vector<std::uint32_t>& policy) {
  std::vector<double> choice_gain(graph.choices());
  std::vector<double> state_gain(graph.states());
  std::vector<bool> settled(graph.states());
  std::priority_queue<std::pair<double, std::uint32_t>> queue;
  double largest_switch = 0;

  const auto offer = [&](std::uint32_t choice) {
    const std::uint32_t state = graph[choice].state;
    const double gain = choice_gain[choice];
    if (settled[state] || std::isnan(gain) || gain <= state_gain[state] + threshold) return;
    if (policy[state] != choice) largest_switch = std::max(largest_switch, gain);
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
  return largest_switch;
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
  if (std::isfinite(plan.error)) return plan;
  // The likeliest step forward may risk a long fall back, and so take exponentially long.
  return maximize_from(graph, head_for_exit(graph, Progress::kMeanDistance), least_gain);
}

Plan maximize_from(const DecisionGraph& graph, std::vector<std::uint32_t> policy,
                   double least_gain) {
  const Arrivals arrivals(graph);
  Plan plan{evaluate_chain(graph.follow(policy)), policy};
  double caution = 1;
  while (std::isfinite(plan.error)) {
    const double rounding = std::max(core::kRoundoff * plan.largest_size(), kLeastMargin / 8);
    const double threshold = caution * std::max(least_gain, rounding);
    policy = plan.policy;
    const double gain = improve(graph, arrivals, plan.values, threshold, policy);
    if (gain == 0) break;
    // A gain within the error may be none. Asking for more each time rules out a cycle of them.
    const bool doubtful = gain <= 2 * plan.error;
    if (doubtful) caution *= 2;

    const DecisionGraph chain = graph.follow(policy);
    if (const auto endless = find_endless_state(chain)) {
      if (doubtful) continue;
      plan.unbounded_state = endless;
      break;
    }
    ChainValues improved = evaluate_chain(chain);
    if (std::isfinite(improved.error)) {
      plan = {std::move(improved), policy};
    } else {
      // Tiny gains can buy episodes too long to evaluate. Try again with the larger ones only.
      caution *= 16;
    }
  }
  return plan;
}

}  // namespace rollcast::exact
