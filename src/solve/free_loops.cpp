#include "solve/free_loops.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "solve/reachability.hpp"

namespace rollcast::exact {
namespace {

bool is_free(const Choice& choice) {
  return choice.exit == 0 && std::abs(choice.reward) <= choice.noise(choice.gross_reward);
}

/// The states, in the order in which a depth-first search against the edges finishes them.
std::vector<std::uint32_t> finishing_order(const DecisionGraph& graph, const LiveChoices& live) {
  struct Visit {
    std::uint32_t state;
    std::size_t next_arrival = 0;
  };
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(graph.states());
  std::vector<Visit> path;
  const auto enter = [&](std::uint32_t state) {
    if (!seen[state]) path.push_back({state});
    seen[state] = true;
  };
  for (std::uint32_t root = 0; root < graph.states(); ++root) {
    enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      const auto arrivals = live.arrivals().at(visit.state);
      if (visit.next_arrival < arrivals.size()) {
        const std::uint32_t choice = arrivals[visit.next_arrival++].choice;
        if (live.contains(choice)) enter(graph[choice].state);
      } else {
        order.push_back(visit.state);
        path.pop_back();
      }
    }
  }
  return order;
}

/// For each state, one that stands for its strongly connected component (Kosaraju's algorithm).
std::vector<std::uint32_t> component_leaders(const DecisionGraph& graph, const LiveChoices& live) {
  std::vector<std::uint32_t> leader(graph.states(), kNone);
  std::vector<std::uint32_t> pending;
  const std::vector<std::uint32_t> order = finishing_order(graph, live);
  for (const std::uint32_t root : std::views::reverse(order)) {
    pending.push_back(root);
    while (!pending.empty()) {
      const std::uint32_t state = pending.back();
      pending.pop_back();
      if (leader[state] != kNone) continue;
      leader[state] = root;
      for (const std::uint32_t choice : graph.choices_of(state)) {
        if (!live.contains(choice)) continue;
        for (const Edge& edge : graph.edges(choice)) pending.push_back(edge.target);
      }
    }
  }
  return leader;
}

}  // namespace

FreeLoops find_free_loops(const DecisionGraph& graph) {
  // Choices that never leave their state join no states. Leaving them out lets a removal run down
  // a whole chain at once, instead of one state a round.
  std::vector<bool> moves_freely(graph.choices());
  for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
    moves_freely[choice] = is_free(graph[choice]) && !graph.edges(choice).empty();
  }
  LiveChoices live(graph, moves_freely);
  FreeLoops loops{.inside = std::vector<bool>(graph.choices())};
  for (bool shrank = true; shrank;) {
    shrank = false;
    loops.leader = component_leaders(graph, live);
    for (std::uint32_t choice = 0; choice < graph.choices(); ++choice) {
      const std::uint32_t leader = loops.leader[graph[choice].state];
      const auto stays = [&](const Edge& edge) { return loops.leader[edge.target] == leader; };
      loops.inside[choice] =
          is_free(graph[choice]) && std::ranges::all_of(graph.edges(choice), stays);
      if (live.contains(choice) && !loops.inside[choice]) {
        live.remove(choice);
        shrank = true;
      }
    }
  }
  return loops;
}

DecisionGraph collapse(const DecisionGraph& graph, const FreeLoops& loops) {
  const auto leader_of = [&](std::uint32_t state) { return loops.leader[state]; };
  const auto owner_of = [&](std::uint32_t choice) { return leader_of(graph[choice].state); };
  std::vector<std::uint32_t> by_owner(graph.choices());
  std::ranges::iota(by_owner, 0U);
  std::ranges::stable_sort(by_owner, {}, owner_of);

  DecisionGraph collapsed;
  auto next = by_owner.begin();
  for (std::uint32_t state = 0; state < graph.states(); ++state) {
    bool can_stay = false;
    for (; next != by_owner.end() && owner_of(*next) == state; ++next) {
      if (loops.inside[*next]) {
        can_stay = true;
      } else {
        collapsed.add(graph[*next], graph.edges(*next), leader_of);
      }
    }
    if (can_stay) collapsed.add(kStop);
    if (leader_of(state) != state) collapsed.add({}, std::array{Edge{leader_of(state), 1}});
    collapsed.finish_state();
  }
  return collapsed;
}

}  // namespace rollcast::exact
