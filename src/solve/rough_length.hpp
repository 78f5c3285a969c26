#pragma once

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::exact {

/// The expected length of an episode, in the instance where it is longest, for a model without a
/// horizon. Call this, not `expected_length`, to see whether sampling could finish: it takes a few
/// hundred sweeps at most, and needs no tolerance. The figure is never too high, beyond rounding.
/// It is within a few percent if episodes are short or there are at most 512 states, and otherwise
/// as close as 256 moves reveal.
/// @throws EndlessEpisode, naming a start state, if an episode may never end.
[[nodiscard]] double rough_length(const Mdp& mdp, const Policy& policy);

}  // namespace rollcast::exact
