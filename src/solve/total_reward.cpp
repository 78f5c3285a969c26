#include "solve/total_reward.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "solve/labels.hpp"
#include "solve/termination.hpp"
#include "solve/upper_bound.hpp"

namespace rollcast::exact {
namespace {

/// Parts the states that can be sure to end from the lost ones. Those keep their choices among
/// themselves and gain a stop, so that policy iteration also finds a paying loop hidden there.
DecisionGraph separate_lost_states(const DecisionGraph& graph, const Endings& endings) {
  const auto is_lost = [&](const Edge& edge) { return !endings.can_end(edge.target); };
  DecisionGraph separated;
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    for (const std::uint32_t choice : graph.choices_of(state)) {
      const auto edges = graph.edges(choice);
      const bool kept = endings.can_end(state)
                            ? endings.can_end_after(edges)
                            : graph[choice].exit == 0 && std::ranges::all_of(edges, is_lost);
      if (kept) separated.add(graph[choice], edges);
    }
    if (!endings.can_end(state)) separated.add(kStop);
    separated.finish_state();
  }
  return separated;
}

SolvedGraph solve_graph(const Mdp& mdp, std::uint32_t instance) {
  SolvedGraph solved{.graph = make_graph(mdp, instance)};
  solved.loops = find_free_loops(solved.graph);
  const DecisionGraph collapsed = collapse(solved.graph, solved.loops);
  solved.endings = find_endings(collapsed);
  solved.reduced = separate_lost_states(collapsed, solved.endings);
  solved.plan = maximize(solved.reduced);
  return solved;
}

[[noreturn]] void refuse(const Mdp& mdp, std::uint32_t instance, std::uint32_t state,
                         std::string_view fault, std::string_view cause) {
  throw InvalidArgument(fmt::format("the value is {}: from {}, {}; set a horizon or a discount",
                                    fault, mdp.describe(state, {.instance = instance}), cause));
}

/// Sums up `errors`, which are empty if none could be proved, where the values are finite.
core::Accuracy summarize(const Mdp& mdp, std::uint32_t instance, std::span<const double> values,
                         std::span<const double> errors) {
  if (errors.empty()) return core::kUnproved;
  core::Accuracy accuracy;
  const auto include = [&](core::ErrorBound& bound, std::uint32_t state) {
    if (std::isfinite(values[state])) bound.include({values[state], values[state]}, errors[state]);
  };
  const core::ModelView model = mdp.view();
  for (std::uint32_t state = 0; state < model.states; ++state) include(accuracy.everywhere, state);
  const core::Range starts = model.starts(instance);
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    include(accuracy.at_start, model.start_state[i]);
  }
  return accuracy;
}

/// Fills `values` with those of `chain`, and with `endless` where it may never end.
core::Accuracy evaluate_where_it_ends(const Mdp& mdp, std::uint32_t instance,
                                      const DecisionGraph& chain, const Endings& endings,
                                      double endless, std::span<double> values) {
  const ChainValues result = evaluate_chain(stop_where_endless(chain, endings));
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    values[state] = endings.can_end(state) ? result.values[state].high : endless;
  }
  return summarize(mdp, instance, values, result.errors);
}

}  // namespace

core::Accuracy solve_total_reward(const Mdp& mdp, std::uint32_t instance, double tolerance,
                                  std::span<double> values, std::span<std::uint32_t> actions) {
  const SolvedGraph solved = solve_graph(mdp, instance);
  if (const auto state = solved.plan.unbounded_state) {
    refuse(mdp, instance, *state, "unbounded", "a policy can gain reward for ever");
  }
  if (!solved.plan.proved()) return core::kUnproved;
  UpperBound above = bound_from_above(solved.reduced, solved.plan, tolerance / 4);
  if (const auto state = above.balanced_state) {
    refuse(mdp, instance, *state, "undefined",
           "a policy can loop for ever on rewards that cancel to within rounding");
  }
  const core::ModelView model = mdp.view();
  const core::Range starts = model.starts(instance);
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    if (solved.endings.can_end(model.start_state[i])) continue;
    refuse(mdp, instance, model.start_state[i], "unbounded below",
           "every policy may lose reward for ever");
  }

  for (std::uint32_t state = 0; state < model.states; ++state) {
    values[state] =
        solved.endings.can_end(state) ? solved.plan.values[state].high : -core::kUnbounded;
  }
  if (mdp.discount() < 1) {
    const core::Lookahead ahead{model, instance, 0, mdp.discount(), values.data()};
    for (std::uint32_t state = 0; state < model.states; ++state) {
      actions[state] = core::BestAction{}.labelled(ahead, state).action;
    }
  } else if (!above.gaps.empty()) {
    choose_labels(solved, actions);
  }
  for (std::size_t state = 0; state < above.gaps.size(); ++state) {
    above.gaps[state] = std::max(above.gaps[state], solved.plan.errors[state]);
  }
  return summarize(mdp, instance, values, above.gaps);
}

core::Accuracy evaluate_total_reward(const Mdp& mdp, const Policy& policy, std::uint32_t instance,
                                     std::span<double> values) {
  const DecisionGraph chain = make_chain(mdp, policy, instance);
  const Endings endings = find_endings(chain);
  require_termination(mdp, instance, endings);
  return evaluate_where_it_ends(mdp, instance, chain, endings,
                                std::numeric_limits<double>::quiet_NaN(), values);
}

core::Accuracy count_total_steps(const Mdp& mdp, const Policy& policy, std::uint32_t instance,
                                 std::span<double> values) {
  const DecisionGraph chain = make_chain(mdp, policy, instance).paying_durations();
  return evaluate_where_it_ends(mdp, instance, chain, find_endings(chain), core::kUnbounded,
                                values);
}

}  // namespace rollcast::exact
