#include "simulate/episodes.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/simulate.hpp>
#include <rollcast/solve.hpp>

#include "solve/rough_length.hpp"

namespace rollcast::simulate {

std::uint64_t replicas_for(std::uint64_t episodes) {
  constexpr std::uint64_t kEpisodesEach = 64;
  constexpr std::uint64_t kFewest = 256;
  constexpr std::uint64_t kMost = 1U << 20;
  return std::min(episodes, std::clamp(std::bit_floor(episodes / kEpisodesEach), kFewest, kMost));
}

double guess_episode_length(const Mdp& mdp) {
  constexpr double kTimeConstants = 20;  // After which a weight is near 1e-9.
  if (const auto horizon = mdp.horizon()) return *horizon;
  return mdp.discount() < 1 ? kTimeConstants / (1 - mdp.discount()) : 100;
}

bool cuts_episodes(const Mdp& mdp) {
  return mdp.horizon() || (mdp.discount() < 1 && guess_episode_length(mdp) <= kMaxMeanLength);
}

void check_episodes_end(const Environment& environment, const Policy& policy) {
  const Mdp& mdp = environment.tables();
  if (cuts_episodes(mdp)) return;
  if (environment.loop()) {
    throw InvalidArgument(
        "a policy of your own may never end an episode; expected a horizon or a smaller discount");
  }
  double length = 0;
  try {
    length = exact::rough_length(mdp.with_discount(1), policy);
  } catch (const EndlessEpisode&) {
    if (mdp.discount() == 1) throw;
    length = guess_episode_length(mdp);
  }
  if (length <= kMaxMeanLength) return;
  throw InvalidArgument(fmt::format(
      "episodes would take {:.2g} steps or more on average, and sampling stops at {}; expected a "
      "horizon or a smaller discount",
      length, kMaxMeanLength));
}

}  // namespace rollcast::simulate
