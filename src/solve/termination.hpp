#pragma once

#include <cstdint>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::exact {

struct Endings;

/// Checks, from the transition graph alone, that every episode under `policy` ends with
/// probability 1. A model with a horizon or a discount always passes.
/// @throws EndlessEpisode, naming a start state, if one may not.
void require_termination(const Mdp& mdp, const Policy& policy);

/// The same for one instance, given the endings of the policy's chain.
void require_termination(const Mdp& mdp, std::uint32_t instance, const Endings& endings);

/// The expected length of an episode, in the instance where it is longest, for a model without a
/// horizon. Call this, not `expected_length`, to see whether sampling could finish: it takes a few
/// hundred sweeps at most, and needs no tolerance. The figure is never too high, beyond rounding.
/// It is within a few percent if episodes are short or there are at most 512 states, and otherwise
/// as close as 256 moves reveal. It makes the check of `require_termination` too.
/// @throws EndlessEpisode
[[nodiscard]] double rough_length(const Mdp& mdp, const Policy& policy);

}  // namespace rollcast::exact
