#include "solve/reachability.hpp"

#include <cstddef>

namespace rollcast::exact {
namespace {

/// Breadth-first search, backwards from the exits.
std::vector<std::uint32_t> distances_to_exit(const DecisionGraph& graph, const LiveChoices& live) {
  std::vector<std::uint32_t> distance(graph.states(), kNone);
  std::vector<std::uint32_t> queue;
  const auto reach = [&](std::uint32_t choice, std::uint32_t steps) {
    const std::uint32_t state = graph[choice].state;
    if (!live.contains(choice) || distance[state] != kNone) return;
    distance[state] = steps;
    queue.push_back(state);
  };
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    if (graph[choice].exit > 0) reach(choice, 1);
  }
  for (std::size_t head = 0; head < queue.size();) {
    const std::uint32_t state = queue[head++];
    for (const auto& arrival : live.arrivals().at(state))
      reach(arrival.choice, distance[state] + 1);
  }
  return distance;
}

}  // namespace

LiveChoices::LiveChoices(const DecisionGraph& graph, const std::vector<bool>& candidates)
    : graph_(&graph), arrivals_(graph), live_(graph.choices(), true), remaining_(graph.states()) {
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    ++remaining_[graph[choice].state];
  }
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    if (!candidates[choice]) remove(choice);
  }
}

void LiveChoices::remove(std::uint32_t choice) {
  drop(choice);
  while (!emptied_.empty()) {
    const std::uint32_t state = emptied_.back();
    emptied_.pop_back();
    for (const auto& arrival : arrivals_.at(state)) drop(arrival.choice);
  }
}

void LiveChoices::drop(std::uint32_t choice) {
  if (!live_[choice]) return;
  live_[choice] = false;
  const std::uint32_t state = (*graph_)[choice].state;
  if (--remaining_[state] == 0) emptied_.push_back(state);
}

Endings find_endings(const DecisionGraph& graph) {
  Endings endings{.safe = std::vector<bool>(graph.choices())};
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    endings.safe[choice] = graph[choice].exit > 0 || !graph.edges(choice).empty();
  }
  LiveChoices live(graph, endings.safe);
  // Giving up on a state removes the choices that risk it, which may cut other states off.
  for (bool shrank = true; shrank;) {
    shrank = false;
    endings.distance = distances_to_exit(graph, live);
    for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
      if (live.contains(choice) && !endings.can_end(graph[choice].state)) {
        live.remove(choice);
        shrank = true;
      }
      endings.safe[choice] = live.contains(choice);
    }
  }
  return endings;
}

DecisionGraph stop_where_endless(const DecisionGraph& chain, const Endings& endings) {
  DecisionGraph ending;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    if (endings.can_end(state)) {
      ending.add(chain[state], chain.edges(state));
    } else {
      ending.add(kStop);
    }
    ending.finish_state();
  }
  return ending;
}

}  // namespace rollcast::exact
