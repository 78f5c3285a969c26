#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <rollcast/simulate.hpp>

#include "simulate/arrays.hpp"
#include "simulate/batch.hpp"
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
void measure_spread(const simulate::Batch& batch, detail::Quota quota, Estimate& result) {
  const core::BatchView& view = batch.view();
  const std::vector<double> sums = simulate::download(batch.context(), view.sum, view.envs);
  const double episodes = static_cast<double>(quota.episodes) * view.replicas + quota.longer;
  double within = 0;
  double between = 0;
  for (std::size_t first = 0; first < sums.size(); first += view.replicas) {
    const auto own = std::span(sums).subspan(first, view.replicas);
    const double mean = std::accumulate(own.begin(), own.end(), 0.0) / episodes;
    for (std::uint32_t replica = 0; replica < view.replicas; ++replica) {
      const double played = quota.of(replica);
      within += played * square(own[replica] / played - mean);
    }
    between += square(mean - result.mean_return);
    result.instance_returns.push_back(mean);
  }
  const auto instances = static_cast<double>(result.instance_returns.size());
  const double variance =
      view.replicas > 1 ? within / (view.envs - instances) : between / (instances - 1);
  result.standard_error = std::sqrt(variance / static_cast<double>(result.episodes));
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

Estimate estimate(const Context& context, const Environment& environment, const Policy& policy,
                  const EstimateOptions& options) {
  const Mdp& mdp = environment.tables();
  simulate::check_shared_equally("episodes", options.episodes, simulate::kMaxEpisodes, mdp);
  policy.check_fits(mdp);
  simulate::check_episodes_end(environment, policy);

  const std::uint64_t episodes = options.episodes / mdp.instances();
  const std::uint64_t replicas = simulate::replicas_for(episodes);
  const std::uint64_t envs = replicas * mdp.instances();
  const detail::Quota quota{.episodes = static_cast<std::uint32_t>(episodes / replicas),
                            .longer = static_cast<std::uint32_t>(episodes % replicas)};
  const Context chosen = simulate::context_for(context, environment,
                                               quota.episodes * simulate::guess_episode_length(mdp),
                                               static_cast<double>(envs));
  simulate::Batch batch(chosen, environment, {.envs = envs, .seed = options.seed});
  const simulate::PackedDynamics dynamics(chosen, environment, policy);
  Estimate result{batch.play(dynamics.view(), quota)};
  measure_spread(batch, quota, result);
  result.instances = mdp.instances();
  result.backend = chosen.backend();
  return result;
}

Estimate estimate(const Context& context, const Fused& fused, const EstimateOptions& options) {
  return estimate(context, fused.erased, Policy::uniform(), options);
}

}  // namespace rollcast
