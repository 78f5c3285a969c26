#include "solve/upper_bound.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace rollcast::exact {
namespace {

/// For each state, the best reward per exit among the choices that it can reach. No policy earns
/// more. It is infinite if one of them pays without any chance of ending.
std::vector<double> find_ceilings(const DecisionGraph& graph) {
  std::vector<std::pair<double, std::uint32_t>> sources;
  for (std::uint32_t i = 0; i < graph.choices(); ++i) {
    const Choice& choice = graph[i];
    const double reward = choice.reward + choice.noise(choice.gross_reward);
    if (choice.exit > 0) {
      sources.emplace_back(reward / choice.exit, choice.state);
    } else if (reward > 0) {
      sources.emplace_back(core::kUnbounded, choice.state);
    }
  }
  std::ranges::sort(sources, std::greater{});

  const Arrivals arrivals(graph);
  std::vector<double> ceilings(graph.states(), -core::kUnbounded);
  std::vector<std::uint32_t> pending;
  for (const auto& [ceiling, source] : sources) {
    pending.push_back(source);
    while (!pending.empty()) {
      const std::uint32_t state = pending.back();
      pending.pop_back();
      if (ceilings[state] >= ceiling) continue;
      ceilings[state] = ceiling;
      for (const auto& arrival : arrivals.at(state)) pending.push_back(graph[arrival.choice].state);
    }
  }
  return ceilings;
}

/// `graph`, with each choice paying a little more than its advantage, and ending at the `capped`
/// states. Choices keep their numbers.
DecisionGraph pay_advantages(const DecisionGraph& graph, const std::vector<double>& advantages,
                             const std::vector<bool>& capped, double margin) {
  const auto end_if_capped = [&](std::uint32_t state) { return capped[state] ? kNone : state; };
  DecisionGraph paid;
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    for (const std::uint32_t choice : graph.choices_of(state)) {
      if (capped[state]) {
        paid.add(kStop);
      } else {
        const double payment = advantages[choice] + std::abs(advantages[choice]) / 16 + margin;
        paid.add(graph[choice].paying(payment), graph.edges(choice), end_if_capped);
      }
    }
    paid.finish_state();
  }
  return paid;
}

}  // namespace

// If no choice has a positive advantage over V + W, then no policy earns more than V + W. The W
// tried here is the most that the advantages over V can add up to along an episode: about the
// rounding of one step, times the most expected steps among the choices that nearly tie.
UpperBound bound_from_above(const DecisionGraph& graph, const Plan& plan, double negligible) {
  // Where every action is as good as any, as on a noisy grid with a sure goal, a policy can dawdle
  // for longer than W can express. The ceiling bounds those states instead.
  const std::vector<double> ceilings = find_ceilings(graph);
  std::vector<bool> capped(graph.states());
  std::vector<double> advantages(graph.choices());
  double capped_gap = 0;
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    const Wide value = plan.values[state];
    const double gap = (ceilings[state] - value.high) - value.low;
    capped[state] = gap <= negligible * std::max(1.0, std::abs(value.high));
    if (capped[state]) {
      capped_gap = std::max(capped_gap, gap);
      continue;
    }
    for (const std::uint32_t choice : graph.choices_of(state)) {
      advantages[choice] = graph.advantage(choice, plan.values).at_most();
    }
  }
  const double largest = std::ranges::max(advantages);
  if (largest <= 0) return {.gap = capped_gap};

  const double margin = proof_margin(largest);
  const DecisionGraph paid = pay_advantages(graph, advantages, capped, margin);
  const Plan most = maximize_from(paid, plan.policy, margin / 8);
  if (most.unbounded_state) return {core::kUnbounded, most.unbounded_state};

  double gap = 0;
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    const std::uint32_t state = graph[choice].state;
    if (capped[state]) continue;
    const bool proved = advantages[choice] + paid.drift(choice, most.values).at_most() < 0;
    if (!proved) return {.gap = core::kUnbounded};
    gap = std::max(gap, most.values[state].high);
  }
  return {.gap = (capped_gap + gap) * (1 + 4 * core::kRoundoff)};
}

}  // namespace rollcast::exact
