#pragma once

#include <cstdint>
#include <vector>

#include "solve/decision_graph.hpp"

namespace rollcast::exact {

/// The largest sets of states that an episode can roam for ever at an expected reward of 0 a step:
/// the maximal end components of the choices that pay nothing.
struct FreeLoops {
  /// [state], the state that stands for its loop; itself, if it is in none.
  std::vector<std::uint32_t> leader;
  /// [choice], whether it pays nothing and keeps to a loop.
  std::vector<bool> inside;
};

[[nodiscard]] FreeLoops find_free_loops(const DecisionGraph& graph);

/// An equivalent graph with no free loop. A leader has its members' other choices and then a stop,
/// which stands for staying. The other members lead to it.
[[nodiscard]] DecisionGraph collapse(const DecisionGraph& graph, const FreeLoops& loops);

}  // namespace rollcast::exact
