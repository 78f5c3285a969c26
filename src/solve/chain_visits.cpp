#include "solve/chain_visits.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "solve/chain_values.hpp"
#include "solve/linear_system.hpp"
#include "solve/reachability.hpp"
#include "solve/termination.hpp"

namespace rollcast::exact {
namespace {

constexpr int kMaxVisitRefinements = 32;

/// [state], by how much more flows in than out if each state is entered `entries` times. Every flow
/// is an exact product, so what is left is not drowned in rounding.
std::vector<double> imbalances(const DecisionGraph& chain, std::span<const Wide> start,
                               std::span<const Wide> entries) {
  std::vector<Wide> sums(start.begin(), start.end());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    const auto [high, low] = entries[state];
    const auto move = [&](double probability, std::uint32_t to) {
      const double flow = high * probability;
      for (const double part : {flow, std::fma(high, probability, -flow) + low * probability}) {
        sums[state] += -part;
        if (to != kNone) sums[to] += part;
      }
    };
    move(chain[state].exit, kNone);
    for (const Edge& edge : chain.edges(state)) move(edge.probability, edge.target);
  }
  std::vector<double> rounded(sums.size());
  std::ranges::transform(sums, rounded.begin(), &Wide::high);
  return rounded;
}

struct Entries {
  std::vector<Wide> counts;  ///< [state]
  double error = core::kUnbounded;
};

/// Solves by iterative refinement. Mass that is left over in a state would go on to make
/// `steps_left` visits, which bounds the error.
Entries count_entries(const DecisionGraph& chain, std::span<const Wide> start,
                      std::span<const double> steps_left) {
  LinearSystem system(chain, LinearSystem::Direction::kForward);
  Entries best;
  std::vector<Wide> counts(chain.states());
  for (int round = 0; round < kMaxVisitRefinements; ++round) {
    const std::vector<double> left_over = imbalances(chain, start, counts);
    double error = 0;
    double total = 0;
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      error += std::abs(left_over[state]) * steps_left[state];
      total += counts[state].high * chain[state].duration;
    }
    const bool improved = error < best.error;
    if (!improved) break;
    best = {counts, error};
    if (error <= core::kRoundoff * total) break;
    const std::vector<double> corrections = system.solve(left_over);
    for (std::uint32_t state = 0; state < chain.states(); ++state) {
      counts[state] += corrections[state];
    }
  }
  return best;
}

}  // namespace

core::VisitAccuracy count_visits(const Mdp& mdp, const Policy& policy, std::uint32_t instance,
                                 std::span<double> visits) {
  const DecisionGraph whole = make_chain(mdp, policy, instance);
  require_termination(mdp, instance, find_endings(whole));
  const core::ModelView model = mdp.view();
  const core::Range starts = model.starts(instance);
  const std::span start_states(model.start_state + starts.begin, starts.size());
  const DecisionGraph chain = stop_where_unreached(whole, start_states).paying_durations();

  const ChainValues lengths = evaluate_chain(chain);
  if (!lengths.proved()) return {.error = core::kUnbounded};
  std::vector<double> steps_left(chain.states());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    steps_left[state] = lengths.values[state].high + lengths.errors[state];
  }
  std::vector<Wide> start(chain.states());
  Wide mass;
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    start[model.start_state[i]] += model.start_probability[i];
    mass += model.start_probability[i];
  }
  const Entries entries = count_entries(chain, start, steps_left);
  if (entries.counts.empty()) return {.error = core::kUnbounded};

  // The chain's own probabilities are rounded. That misplaces a share of each state's flow, and
  // also changes no count by more than twice the sum of those shares (the Markov chain tree
  // theorem).
  double total = 0;
  double misplaced = 0;
  double shares = 0;
  double widest = 0;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    const Choice& choice = chain[state];
    const double count = std::max(entries.counts[state].high, 0.0);
    visits[state] = count * choice.duration;
    total += visits[state];
    misplaced += choice.noise(2 * count * steps_left[state]);
    shares += choice.noise(choice.terms > 0 ? 2 : 0);
    widest = std::max(widest, choice.noise(1));
  }
  const double relative = widest + std::abs(mass.high - 1);
  return {total, 2 * entries.error + std::min(misplaced, shares * total) + relative * total};
}

}  // namespace rollcast::exact
