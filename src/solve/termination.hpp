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

}  // namespace rollcast::exact
