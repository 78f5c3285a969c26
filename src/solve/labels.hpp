#pragma once

#include <cstdint>
#include <span>

#include "solve/decision_graph.hpp"
#include "solve/free_loops.hpp"
#include "solve/policy_iteration.hpp"
#include "solve/reachability.hpp"

namespace rollcast::exact {

/// A total-reward problem, solved.
struct SolvedGraph {
  DecisionGraph graph;  ///< As made from the model.
  FreeLoops loops;
  Endings endings;        ///< With the free loops collapsed. A state that cannot end is lost.
  DecisionGraph reduced;  ///< What `plan` is a plan for.
  Plan plan;
};

/// Picks for each state the lowest tied action that nears the end. The lowest of all might go round
/// a loop that ties with the way out, and never earn the value.
void choose_labels(const SolvedGraph& solved, std::span<std::uint32_t> actions);

}  // namespace rollcast::exact
