#include <algorithm>
#include <bit>
#include <cmath>

#include <rollcast/simulate.hpp>

#include "simulate/batch.hpp"
#include "simulate/packed_dynamics.hpp"
#include "solve/termination.hpp"

namespace rollcast {
namespace {

constexpr std::uint64_t kMaxEpisodes = std::uint64_t{1} << 48;

/// The replicas that share an instance's episodes. Lanes wait for the slowest of their group, which
/// matters less the more episodes each plays; a GPU wants many lanes. The count must not depend on
/// the back end, or the bits would.
std::uint64_t replicas_for(std::uint64_t episodes) {
  constexpr std::uint64_t kEpisodesEach = 64;
  constexpr std::uint64_t kFewest = 256;
  constexpr std::uint64_t kMost = 1U << 20;
  return std::min(episodes, std::clamp(std::bit_floor(episodes / kEpisodesEach), kFewest, kMost));
}

}  // namespace

Estimate estimate(const Context& context, const Mdp& mdp, const Policy& policy,
                  const EstimateOptions& options) {
  simulate::check_shared_equally("episodes", options.episodes, kMaxEpisodes, mdp);
  policy.check_fits(mdp);
  if (!mdp.horizon() && mdp.discount() == 1) exact::require_termination(mdp, policy);

  const std::uint64_t episodes = options.episodes / mdp.instances();
  const std::uint64_t replicas = replicas_for(episodes);
  const std::uint64_t envs = replicas * mdp.instances();
  const detail::Quota quota{.episodes = static_cast<std::uint32_t>(episodes / replicas),
                            .longer = static_cast<std::uint32_t>(episodes % replicas)};
  const Context chosen = context.for_work(quota.episodes * simulate::guess_episode_length(mdp),
                                          static_cast<double>(envs));
  simulate::Batch batch(chosen, mdp, {.envs = envs, .seed = options.seed});
  const simulate::PackedDynamics dynamics(chosen, mdp, policy);
  return {batch.play(dynamics.view(), quota), chosen.backend()};
}

}  // namespace rollcast
