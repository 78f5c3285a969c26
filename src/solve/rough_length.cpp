#include "solve/rough_length.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "solve/chain_values.hpp"
#include "solve/decision_graph.hpp"
#include "solve/observed.hpp"
#include "solve/reachability.hpp"
#include "solve/termination.hpp"

namespace rollcast::exact {
namespace {

constexpr int kMostMoves = 256;

/// Up to here a linear solve is quick, however its factors fill in.
constexpr std::uint32_t kFewStates = 512;

/// An episode that is less likely than this to go on counts as over.
constexpr double kNegligible = 1.0 / 64;

/// From one state, after some moves of a chain.
struct Outlook {
  double steps = 0;     ///< Taken so far.
  double survival = 1;  ///< The chance that the episode goes on.
  double ending = 0;    ///< The chance that the next move ends it. A difference would round to 0.
};

/// Looks one move further from each of `states`, and returns the greatest chance of going on.
double look_further(const DecisionGraph& chain, std::span<const std::uint32_t> states,
                    std::span<const Outlook> before, std::span<Outlook> after) {
  double most = 0;
  for (const std::uint32_t state : states) {
    Outlook outlook{.steps = chain[state].duration, .survival = 0};
    for (const auto& [target, probability] : chain.edges(state)) {
      outlook.steps += probability * before[target].steps;
      outlook.survival += probability * before[target].survival;
      outlook.ending += probability * before[target].ending;
    }
    after[state] = outlook;
    most = std::max(most, outlook.survival);
  }
  return most;
}

/// No later move takes a greater share than this off the survivals that are not negligible.
double greatest_hazard(const DecisionGraph& chain, std::span<const std::uint32_t> states,
                       std::span<const Outlook> outlooks) {
  double greatest = 0;
  for (const std::uint32_t state : states) {
    if (outlooks[state].survival < kNegligible) continue;
    double lost = outlooks[state].ending;
    for (const auto& [target, probability] : chain.edges(state)) {
      if (outlooks[target].survival < kNegligible) lost += probability * outlooks[target].survival;
    }
    greatest = std::max(greatest, lost / outlooks[state].survival);
  }
  return greatest;
}

/// [state], a lower bound on the expected steps, for the states that `starts` lead to.
std::vector<double> least_steps(DecisionGraph chain, std::span<const std::uint32_t> starts) {
  const std::vector<std::uint32_t> states = reachable_states(chain, starts);
  std::vector<Outlook> outlooks(chain.states());
  std::vector<Outlook> further(chain.states());
  for (const std::uint32_t state : states) outlooks[state].ending = chain[state].exit;
  double survival = 1;
  for (int move = 0; move < kMostMoves && survival >= kNegligible; ++move) {
    survival = look_further(chain, states, outlooks, further);
    outlooks.swap(further);
  }

  const double hazard = greatest_hazard(chain, states, outlooks);
  std::vector<double> steps(chain.states());
  for (const std::uint32_t state : states) {
    const Outlook& outlook = outlooks[state];
    steps[state] = outlook.steps;
    if (outlook.survival >= kNegligible) steps[state] += outlook.survival / hazard;
  }
  if (survival < kNegligible || chain.states() > kFewStates) return steps;
  const ChainValues exact = evaluate_chain(std::move(chain).paying_durations());
  if (!exact.proved()) return steps;
  for (const std::uint32_t state : states) {
    steps[state] = std::max(steps[state], exact.values[state].high - exact.errors[state]);
  }
  return steps;
}

}  // namespace

double rough_length(const Mdp& mdp, const Policy& policy) {
  const Markov markov(mdp.with_discount(1), policy);
  const core::ModelView model = markov.mdp.view();
  double longest = 0;
  for (std::uint32_t instance = 0; instance < model.instances; ++instance) {
    const DecisionGraph chain = make_chain(markov.mdp, markov.policy, instance);
    const Endings endings = find_endings(chain);
    require_termination(markov.mdp, instance, endings);
    const core::Range starts = model.starts(instance);
    const std::vector<double> steps = least_steps(
        stop_where_endless(chain, endings), {model.start_state + starts.begin, starts.size()});
    double length = 0;
    for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
      length += model.start_probability[i] * steps[model.start_state[i]];
    }
    longest = std::max(longest, length);
  }
  return longest;
}

}  // namespace rollcast::exact
