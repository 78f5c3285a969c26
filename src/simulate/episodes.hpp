#pragma once

#include <cstdint>

#include <rollcast/environment.hpp>
#include <rollcast/policy.hpp>

// What playing whole episodes needs to know beforehand.
namespace rollcast::simulate {

inline constexpr std::uint64_t kMaxEpisodes = std::uint64_t{1} << 48;

/// The replicas that share an instance's episodes. Lanes wait for the slowest of their group, which
/// matters less the more episodes each plays; a GPU wants many lanes. The count must not depend on
/// the back end, or the bits would.
[[nodiscard]] std::uint64_t replicas_for(std::uint64_t episodes);

/// A guess at the steps of an episode, good enough to choose a back end.
[[nodiscard]] double guess_episode_length(const Mdp& mdp);

/// Whether its horizon or its discount keeps every episode short enough to play.
[[nodiscard]] bool cuts_episodes(const Mdp& mdp);

/// Refuses a policy whose whole episodes could not be played to their end.
void check_episodes_end(const Environment& environment, const Policy& policy);

}  // namespace rollcast::simulate
