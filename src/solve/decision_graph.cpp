#include "solve/decision_graph.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace rollcast::exact {
namespace {

/// Adds the outcomes of `row`, taken with probability `share`, to a choice and its edges.
void mix_in(const core::ModelView& model, double discount, std::size_t row, double share,
            Choice& choice, std::vector<Edge>& edges) {
  const core::Range outcomes = model.outcomes(row);
  choice.terms += outcomes.size();
  choice.reward += share * model.mean_reward[row];
  for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
    const double probability = share * model.probability[i];
    const double goes_on = model.terminal(i) ? 0 : discount;
    choice.gross_reward += probability * std::abs(model.reward[i]);
    choice.exit += probability * (1 - goes_on);
    if (goes_on > 0) edges.push_back({model.next_state(i), probability * goes_on});
  }
}

}  // namespace

Choice Choice::paying(double payment) const {
  Choice changed = *this;
  changed.reward = payment;
  changed.gross_reward = std::abs(payment);
  return changed;
}

void DecisionGraph::repeat_until_leaving(Choice& choice) {
  const std::span<Edge> edges = std::span(edges_).subspan(edge_begin_.back());
  // 1 minus the chance of staying would lose a small chance of leaving to rounding.
  double leaves = choice.exit;
  for (const Edge& edge : edges) leaves += edge.probability;
  if (leaves == 0) return;
  for (Edge& edge : edges) edge.probability /= leaves;
  choice.reward /= leaves;
  choice.gross_reward /= leaves;
  choice.exit /= leaves;
  choice.duration /= leaves;
}

Noisy DecisionGraph::drift(std::uint32_t choice, std::span<const Wide> values) const {
  const Choice& taken = choices_[choice];
  const Wide here = values[taken.state];
  double sum = -taken.exit * here.high;
  double size = std::abs(sum);
  for (const Edge& edge : edges(choice)) {
    const double high = values[edge.target].high - here.high;
    const double low = values[edge.target].low - here.low;
    sum += edge.probability * (high + low);
    size += edge.probability * (std::abs(high) + std::abs(low));
  }
  return {sum, taken.noise(size)};
}

Noisy DecisionGraph::advantage(std::uint32_t choice, std::span<const Wide> values) const {
  const Choice& taken = choices_[choice];
  const Noisy change = drift(choice, values);
  return {taken.reward + change.value, taken.noise(taken.gross_reward) + change.noise};
}

DecisionGraph DecisionGraph::follow(std::span<const std::uint32_t> policy) const {
  DecisionGraph chain;
  for (const std::uint32_t choice : policy) {
    chain.add(choices_[choice], edges(choice));
    chain.finish_state();
  }
  return chain;
}

DecisionGraph DecisionGraph::paying_durations() && {
  for (Choice& choice : choices_) choice = choice.paying(choice.duration);
  return std::move(*this);
}

DecisionGraph make_graph(const Mdp& mdp, std::uint32_t instance) {
  const core::ModelView model = mdp.view();
  DecisionGraph graph;
  std::vector<Edge> edges;
  for (std::uint32_t state = 0; state < model.states; ++state) {
    const std::size_t first = model.first_row(instance, 0, state);
    for (std::uint32_t action = 0; action < model.actions; ++action) {
      if (!model.available(first + action)) continue;
      Choice choice{.action = action, .origin = graph.choices()};
      edges.clear();
      mix_in(model, mdp.discount(), first + action, 1, choice, edges);
      graph.add(choice, edges);
    }
    if (!model.has_actions(first)) graph.add({.exit = 1, .origin = graph.choices()});
    graph.finish_state();
  }
  return graph;
}

DecisionGraph make_chain(const Mdp& mdp, const Policy& policy, std::uint32_t instance) {
  const core::ModelView model = mdp.view();
  const core::PolicyView rules = policy.view();
  DecisionGraph chain;
  std::vector<Edge> edges;
  for (std::uint32_t state = 0; state < model.states; ++state) {
    const std::size_t first = model.first_row(instance, 0, state);
    Choice choice = model.has_actions(first) ? Choice{} : kStop;
    edges.clear();
    rules.for_each_action(rules.rule(instance, 0, state), model, first,
                          [&](std::uint32_t action, double share) {
                            mix_in(model, mdp.discount(), first + action, share, choice, edges);
                          });
    chain.add(choice, edges);
    chain.finish_state();
  }
  return chain;
}

Arrivals::Arrivals(const DecisionGraph& graph) : begin_(std::size_t{graph.states()} + 1) {
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    for (const Edge& edge : graph.edges(choice)) ++begin_[edge.target];
  }
  std::partial_sum(begin_.begin(), begin_.end(), begin_.begin());
  arrivals_.resize(begin_.back());
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    for (const Edge& edge : graph.edges(choice)) {
      arrivals_[--begin_[edge.target]] = {choice, edge.probability};
    }
  }
}

}  // namespace rollcast::exact
