#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <rollcast/simulate.hpp>

#include "simulate/arrays.hpp"
#include "simulate/batch.hpp"
#include "simulate/division.hpp"
#include "simulate/episodes.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast {
namespace {

double square(double x) { return x * x; }

/// Their sum, for an estimate with one episode of each instance.
double squared_deviations(const Estimate& estimate) {
  const auto count = static_cast<double>(estimate.episodes);
  return count > 1 ? square(estimate.standard_error) * count * (count - 1) : 0;
}

/// Fills in the standard error, from how the replicas of each instance differ in their means.
/// Unlike a sum of squares, that keeps its digits when returns lie far from 0.
void measure_spread(std::span<const double> sums, std::uint32_t replicas, detail::Quota quota,
                    Estimate& result) {
  const double episodes = static_cast<double>(quota.episodes) * replicas + quota.longer;
  double within = 0;
  double between = 0;
  for (std::size_t first = 0; first < sums.size(); first += replicas) {
    const auto own = sums.subspan(first, replicas);
    const double mean = std::accumulate(own.begin(), own.end(), 0.0) / episodes;
    for (std::uint32_t replica = 0; replica < replicas; ++replica) {
      const double played = quota.of(replica);
      within += played * square(own[replica] / played - mean);
    }
    between += square(mean - result.mean_return);
    result.instance_returns.push_back(mean);
  }
  const auto instances = static_cast<double>(result.instance_returns.size());
  const double variance = replicas > 1 ? within / (static_cast<double>(sums.size()) - instances)
                                       : between / (instances - 1);
  result.standard_error = std::sqrt(variance / static_cast<double>(result.episodes));
}

Estimate estimate_together(const Context& context, const Environment& environment,
                           const Policy& policy, const EstimateOptions& options) {
  const Mdp& mdp = environment.tables();
  simulate::check_shared_equally("episodes", options.episodes, simulate::kMaxEpisodes, mdp);
  policy.check_fits(mdp);
  simulate::check_episodes_end(environment, policy);
  require_alike(context.ranks(), mdp, policy);
  simulate::require_alike(context.ranks(), "set of options",
                          [&] { return model::Hash().add(options.episodes, options.seed); });

  const std::uint64_t episodes = options.episodes / mdp.instances();
  const std::uint64_t replicas = simulate::replicas_for(episodes);
  const detail::Quota quota{.episodes = static_cast<std::uint32_t>(episodes / replicas),
                            .longer = static_cast<std::uint32_t>(episodes % replicas)};
  const auto division =
      simulate::Division::of(context.ranks(), environment, replicas * mdp.instances());
  const Portion& own = division.own();
  const Environment part = division.part_of(environment);
  const Context chosen =
      simulate::context_for(context, part, quota.episodes * simulate::guess_episode_length(mdp),
                            static_cast<double>(own.envs()));
  simulate::Batch batch(chosen, part, {own.envs(), options.seed, own.first_replica});
  const simulate::PackedDynamics dynamics(chosen, part, division.part_of(policy, mdp));
  Estimate result{division.sum(batch.play(dynamics.view(), division.part_of(quota)))};
  measure_spread(division.join(simulate::download(chosen, batch.view().sum, own.envs())),
                 static_cast<std::uint32_t>(replicas), quota, result);
  result.instances = mdp.instances();
  result.backend = chosen.backend();
  return result;
}

}  // namespace

Estimate& Estimate::operator+=(const Estimate& part) {
  const auto own = static_cast<double>(episodes);
  const auto more = static_cast<double>(part.episodes);
  const double all = own + more;
  if (episodes == instances && part.episodes == part.instances) {
    // The error is then the spread of the instances, which the two means add to.
    const double between =
        own * more > 0 ? square(part.mean_return - mean_return) * own * more / all : 0;
    standard_error = std::sqrt((squared_deviations(*this) + squared_deviations(part) + between) /
                               (all - 1) / all);
  } else {
    standard_error = std::hypot(standard_error * own, part.standard_error * more) / all;
  }
  Statistics::operator+=(part);
  instances += part.instances;
  instance_returns.insert(instance_returns.end(), part.instance_returns.begin(),
                          part.instance_returns.end());
  backend = part.backend;
  return *this;
}

Estimate combined(const Ranks& ranks, const Estimate& own) {
  const auto statistics = ranks.gather_one<Statistics>(own);
  const auto errors = ranks.gather_one(own.standard_error);
  const auto instances = ranks.gather_one(own.instances);
  const auto returns = ranks.gather(own.instance_returns);
  Estimate all;
  for (unsigned rank = 0; rank < ranks.size(); ++rank) {
    if (instances[rank] > 0)
      all += Estimate{statistics[rank], errors[rank], instances[rank], returns[rank]};
  }
  all.backend = own.backend;
  return all;
}

Estimate estimate(const Context& context, const Environment& environment, const Policy& policy,
                  const EstimateOptions& options) {
  return context.ranks().together(
      [&] { return estimate_together(context, environment, policy, options); });
}

Estimate estimate(const Context& context, const Fused& fused, const EstimateOptions& options) {
  return estimate(context, fused.erased, Policy::uniform(), options);
}

}  // namespace rollcast
