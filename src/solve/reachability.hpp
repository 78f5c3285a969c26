#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "solve/decision_graph.hpp"

namespace rollcast::exact {

/// A shrinking set of choices, none of which leads to a state that has lost all of its own.
class LiveChoices {
 public:
  /// Starts from as many of `candidates`, indexed by choice, as that allows.
  LiveChoices(const DecisionGraph& graph, const std::vector<bool>& candidates);

  void remove(std::uint32_t choice);

  [[nodiscard]] bool contains(std::uint32_t choice) const { return live_[choice]; }
  [[nodiscard]] const Arrivals& arrivals() const { return arrivals_; }

 private:
  void drop(std::uint32_t choice);

  const DecisionGraph* graph_;
  Arrivals arrivals_;
  std::vector<bool> live_;
  std::vector<std::uint32_t> remaining_;  ///< [state]
  std::vector<std::uint32_t> emptied_;    ///< States whose arrivals are still to be dropped.
};

/// Where some policy ends the episode with probability 1.
struct Endings {
  /// [state], the fewest safe choices to an exit, or kNone where no policy is sure to end.
  std::vector<std::uint32_t> distance;
  /// [choice], whether it leaves its state and the episode can still be sure to end.
  std::vector<bool> safe;

  [[nodiscard]] bool can_end(std::uint32_t state) const { return distance[state] != kNone; }
  [[nodiscard]] bool can_end_after(std::span<const Edge> edges) const {
    return std::ranges::all_of(edges, [&](const Edge& edge) { return can_end(edge.target); });
  }
};

[[nodiscard]] Endings find_endings(const DecisionGraph& graph);

/// The states of a chain that `starts` lead to, themselves included.
[[nodiscard]] std::vector<std::uint32_t> reachable_states(const DecisionGraph& chain,
                                                          std::span<const std::uint32_t> starts);

/// `chain`, with a stop in each of the other states.
[[nodiscard]] DecisionGraph stop_where_unreached(const DecisionGraph& chain,
                                                 std::span<const std::uint32_t> starts);

/// `chain`, with a stop in each state from which it may never end.
[[nodiscard]] DecisionGraph stop_where_endless(const DecisionGraph& chain, const Endings& endings);

}  // namespace rollcast::exact
