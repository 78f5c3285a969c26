#include "solve/upper_bound.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "solve/free_loops.hpp"

namespace rollcast::exact {
namespace {

/// Relative room for the rounding in the proof itself. It is small because it adds up over the
/// longest episode that tied choices allow, which on a slippery grid has billions of steps.
constexpr double kHeadroom = 0x1p-36;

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
                             const std::vector<bool>& capped, std::span<const double> margins) {
  const auto end_if_capped = [&](std::uint32_t state) { return capped[state] ? kNone : state; };
  DecisionGraph paid;
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    for (const std::uint32_t choice : graph.choices_of(state)) {
      if (capped[state]) {
        paid.add(kStop);
      } else {
        const double payment =
            advantages[choice] + std::abs(advantages[choice]) * kHeadroom + margins[state];
        paid.add(graph[choice].paying(payment), graph.edges(choice), end_if_capped);
      }
    }
    paid.finish_state();
  }
  return paid;
}

/// Where a proof takes its slack from. Shared slack proves more, but lets huge values blur the
/// bounds of the others.
enum class Slack : std::uint8_t { kLocal, kShared };

/// The slack that each state adds to its payments, given the `largest` advantage.
std::vector<double> find_margins(const Plan& plan, double largest, Slack slack) {
  std::vector<double> margins(plan.values.size());
  for (std::size_t state = 0; state < margins.size(); ++state) {
    const double nearby =
        std::max(kOrdinaryNoise * core::scale_of(plan.values[state].high), plan.errors[state]);
    const double size = slack == Slack::kShared ? largest : std::min(largest, nearby);
    margins[state] = std::max(size * kHeadroom, kLeastMargin);
  }
  return margins;
}

/// If no choice has a positive advantage over V + W, then no policy earns more than V + W. The W
/// tried here is the most that the advantages over V can add up to along an episode: about the
/// rounding of one step, times the most expected steps among the choices that nearly tie.
UpperBound bound_by_advantages(const DecisionGraph& graph, const Plan& plan, double negligible,
                               Slack slack) {
  // Where every action is as good as any, as on a noisy grid with a sure goal, a policy can dawdle
  // for longer than W can express. The ceiling bounds those states instead.
  const std::vector<double> ceilings = find_ceilings(graph);
  std::vector<bool> capped(graph.states());
  std::vector<double> advantages(graph.choices());
  double capped_gap = 0;
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    const Wide value = plan.values[state];
    const double gap = (ceilings[state] - value.high) - value.low;
    capped[state] = gap <= negligible * (slack == Slack::kShared ? core::scale_of(value.high) : 1);
    if (capped[state]) {
      capped_gap = std::max(capped_gap, gap);
      continue;
    }
    for (const std::uint32_t choice : graph.choices_of(state)) {
      advantages[choice] = graph.advantage(choice, plan.values).at_most();
    }
  }
  std::vector<double> gaps(graph.states(), capped_gap);
  const double largest = std::ranges::max(advantages);
  if (largest <= 0) return {.gaps = gaps};

  const std::vector<double> margins = find_margins(plan, largest, slack);
  const DecisionGraph paid = pay_advantages(graph, advantages, capped, margins);
  const Plan most = maximize_from(paid, plan.policy, std::ranges::min(margins) / 8);
  if (most.unbounded_state) return {.balanced_state = most.unbounded_state};

  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    const std::uint32_t state = graph[choice].state;
    if (capped[state]) continue;
    const bool proved = advantages[choice] + paid.drift(choice, most.values).at_most() < 0;
    if (!proved) return {};
    gaps[state] = (capped_gap + std::max(most.values[state].high, 0.0)) * (1 + 4 * core::kRoundoff);
  }
  return {.gaps = gaps};
}

/// Lowers `gaps` to those that `other` has proved.
void tighten(std::vector<double>& gaps, std::vector<double> other) {
  for (std::size_t state = 0; state < std::min(gaps.size(), other.size()); ++state) {
    other[state] = std::min(other[state], gaps[state]);
  }
  if (!other.empty()) gaps = std::move(other);
}

bool are_tight(std::span<const double> gaps, const Plan& plan, double negligible) {
  for (std::size_t state = 0; state < gaps.size(); ++state) {
    if (gaps[state] > 2 * negligible * core::scale_of(plan.values[state].high)) return false;
  }
  return !gaps.empty();
}

UpperBound bound_with_either_slack(const DecisionGraph& graph, const Plan& plan,
                                   double negligible) {
  UpperBound bound = bound_by_advantages(graph, plan, negligible, Slack::kLocal);
  if (!bound.balanced_state && !are_tight(bound.gaps, plan, negligible)) {
    tighten(bound.gaps, bound_by_advantages(graph, plan, negligible, Slack::kShared).gaps);
  }
  return bound;
}

/// `graph`, with free passage between neighbours whose values differ by at most `flat`.
DecisionGraph level_plateaus(const DecisionGraph& graph, std::span<const Wide> values,
                             double flat) {
  FreeLoops plateaus{.leader = std::vector<std::uint32_t>(graph.states()),
                     .inside = std::vector<bool>(graph.choices())};
  std::vector<std::uint32_t>& leader = plateaus.leader;
  std::ranges::iota(leader, 0U);
  const auto find = [&](std::uint32_t state) {
    while (leader[state] != state) {
      leader[state] = leader[leader[state]];
      state = leader[state];
    }
    return state;
  };
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    const std::uint32_t state = graph[choice].state;
    for (const Edge& edge : graph.edges(choice)) {
      if (std::abs(values[edge.target].high - values[state].high) > flat) continue;
      const std::uint32_t joined = find(edge.target);
      leader[joined] = find(state);
    }
  }
  for (std::uint32_t state = 0; state < graph.states(); ++state) leader[state] = find(state);
  const DecisionGraph level = collapse(graph, plateaus);
  return collapse(level, find_free_loops(level));
}

/// Free passage can only raise the optimum, and leaves no plateau for a policy to dawdle on.
std::vector<double> bound_by_levelling(const DecisionGraph& graph, const Plan& plan,
                                       double negligible) {
  const DecisionGraph level = level_plateaus(graph, plan.values, negligible / 64);
  const Plan relaxed = maximize(level);
  if (relaxed.unbounded_state || !relaxed.proved()) return {};
  std::vector<double> gaps = bound_with_either_slack(level, relaxed, negligible).gaps;
  for (std::size_t state = 0; state < gaps.size(); ++state) {
    const Wide above = relaxed.values[state];
    const Wide below = plan.values[state];
    const double rise = std::max(0.0, (above.high - below.high) + (above.low - below.low));
    gaps[state] = (rise + gaps[state]) * (1 + 4 * core::kRoundoff);
  }
  return gaps;
}

}  // namespace

UpperBound bound_from_above(const DecisionGraph& graph, const Plan& plan, double negligible) {
  UpperBound bound = bound_with_either_slack(graph, plan, negligible);
  if (!bound.balanced_state && !are_tight(bound.gaps, plan, negligible)) {
    tighten(bound.gaps, bound_by_levelling(graph, plan, negligible));
  }
  return bound;
}

}  // namespace rollcast::exact
