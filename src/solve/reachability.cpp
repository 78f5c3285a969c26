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

template <class Keeps>
DecisionGraph stop_unless(const DecisionGraph& chain, const Keeps& keeps) {
  DecisionGraph stopping;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    if (keeps(state)) {
      stopping.add(chain[state], chain.edges(state));
    } else {
      stopping.add(kStop);
    }
    stopping.finish_state();
  }
  return stopping;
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

std::vector<std::uint32_t> reachable_states(const DecisionGraph& chain,
                                            std::span<const std::uint32_t> starts) {
  std::vector<std::uint32_t> found;
  std::vector<bool> seen(chain.states());
  const auto reach = [&](std::uint32_t state) {
    if (!seen[state]) found.push_back(state);
    seen[state] = true;
  };
  std::ranges::for_each(starts, reach);
  for (std::size_t head = 0; head < found.size();) {
    for (const Edge& edge : chain.edges(found[head++])) reach(edge.target);
  }
  return found;
}

DecisionGraph stop_where_endless(const DecisionGraph& chain, const Endings& endings) {
  return stop_unless(chain, [&](std::uint32_t state) { return endings.can_end(state); });
}

DecisionGraph stop_where_unreached(const DecisionGraph& chain,
                                   std::span<const std::uint32_t> starts) {
  std::vector<bool> reached(chain.states());
  for (const std::uint32_t state : reachable_states(chain, starts)) reached[state] = true;
  return stop_unless(chain, [&](std::uint32_t state) -> bool { return reached[state]; });
}

}  // namespace rollcast::exact
