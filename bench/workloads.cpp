#include "workloads.hpp"

#include <memory>

#include <rollcast/rollcast.hpp>

namespace rollcast::bench {
namespace {

constexpr std::uint64_t kEnvs = 65'536;

Mdp lake() { return frozenlake(frozenlake_8x8()); }

/// A full table, as the peers are given: nothing downstream knows that it is uniform.
Policy uniform_table(const Mdp& mdp, std::uint32_t steps = 1) {
  const std::size_t size = std::size_t{steps} * mdp.states() * mdp.actions();
  return Policy::stochastic(mdp, std::vector(size, 1.0 / mdp.actions()), {.steps = steps});
}

Run statistics(const Context& context, const Mdp& mdp, const Policy& policy, std::uint64_t envs,
               std::uint64_t steps) {
  const auto simulator = std::make_shared<Simulator>(context, mdp, policy, BatchOptions{envs});
  return [=] {
    simulator->restart();
    simulator->run(steps);
    const Statistics seen = simulator->statistics();
    return Done{seen.steps, seen.mean_return};
  };
}

Run lake_stats(const Context& context, std::uint64_t scale) {
  return statistics(context, lake(), uniform_table(lake()), scale * kEnvs, 1000);
}

/// A policy with a table for each step is not folded, so a step takes two draws and three reads.
Run lake_per_step(const Context& context, std::uint64_t scale) {
  return statistics(context, lake(), uniform_table(lake(), 200), scale * kEnvs, 256);
}

Run lake_record(const Context& context, std::uint64_t scale) {
  const Mdp mdp = lake();
  const std::uint64_t envs = scale * kEnvs;
  const auto simulator =
      std::make_shared<Simulator>(context, mdp, uniform_table(mdp), BatchOptions{envs});
  const auto record =
      std::make_shared<Trajectories>(Trajectories::allocate(context, mdp, 256, envs));
  return [=] {
    simulator->restart();
    simulator->record(*record);
    const Statistics seen = simulator->statistics();
    return Done{seen.steps, seen.mean_return, seen.steps * Trajectories::transition_bytes(mdp)};
  };
}

Run lake_episodes(const Context& context, std::uint64_t scale) {
  return [=, mdp = lake()] {
    const Estimate seen = estimate(context, mdp, uniform_table(mdp), {.episodes = scale << 20});
    return Done{seen.steps, seen.mean_return};
  };
}

Run lake_dagger(const Context& context, std::uint64_t scale) {
  const Policy expert = solve(context, lake().with_horizon({}).with_discount(0.99)).policy;
  return [=, mdp = lake()] {
    const DaggerResult result =
        dagger(context, mdp, expert, {.rounds = 10, .envs = scale * kEnvs, .steps = 100});
    return Done{result.labels, result.rounds.back().return_per_env};
  };
}

}  // namespace

std::vector<Workload> workloads() {
  return {{"lake-stats", lake_stats},
          {"lake-record", lake_record},
          {"lake-per-step", lake_per_step},
          {"lake-episodes", lake_episodes},
          {"dagger", lake_dagger}};
}

}  // namespace rollcast::bench
