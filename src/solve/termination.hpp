#pragma once

#include <cstdint>

#include <rollcast/mdp.hpp>

namespace rollcast::exact {

struct Endings;

/// Checks that every episode of one instance ends with probability 1, from the endings of a
/// policy's chain.
/// @throws EndlessEpisode, naming a start state, if one may not.
void require_termination(const Mdp& mdp, std::uint32_t instance, const Endings& endings);

}  // namespace rollcast::exact
