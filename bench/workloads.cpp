#include "workloads.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <span>

#include <rollcast/rollcast.hpp>

namespace rollcast::bench {
namespace {

constexpr std::uint64_t kEnvs = 65'536;
constexpr std::uint64_t kInstances = 4096;
constexpr std::uint32_t kGarnetHorizon = 100;

Mdp lake() { return frozenlake(frozenlake_8x8()); }

/// A full table, as the peers are given: nothing downstream knows that it is uniform.
Policy uniform_table(const Mdp& mdp, std::uint32_t steps = 1) {
  const std::size_t size = std::size_t{steps} * mdp.states() * mdp.actions();
  return Policy::stochastic(mdp, std::vector(size, 1.0 / mdp.actions()), {.steps = steps});
}

Run statistics(const Context& context, const Environment& environment, const Policy& policy,
               std::uint64_t envs, std::uint64_t steps) {
  const auto simulator =
      std::make_shared<Simulator>(context, environment, policy, BatchOptions{envs});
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

/// Random indices in the memory of a back end, as rows of equal length.
class RandomIndices {
 public:
  RandomIndices(const Context& context, std::uint32_t bound, std::size_t length,
                std::size_t rows = 1)
      : length_(length) {
    std::mt19937 engine(bound);
    std::vector<std::uint32_t> drawn(rows * length);
    std::ranges::generate(drawn, [&] { return engine() % bound; });
    indices_ = std::make_shared<Buffer<std::uint32_t>>(context, std::span(drawn));
  }

  [[nodiscard]] View<std::uint32_t> operator[](std::size_t row) const {
    const std::span<const std::uint32_t> own(indices_->data() + row * length_, length_);
    return indices_->on_host() ? own : View<std::uint32_t>::on_device(own.data(), length_);
  }

 private:
  std::size_t length_;
  std::shared_ptr<Buffer<std::uint32_t>> indices_;
};

template <class T>
double sum_of(const Buffer<T>& host) {
  return std::accumulate(host.span().begin(), host.span().end(), 0.0);
}

Run lake_step(const Context& context, std::uint64_t scale) {
  constexpr std::uint64_t kCalls = 1000;
  const std::uint64_t envs = scale * 4096;
  const RandomIndices actions(context, lake().actions(), envs, kCalls);
  const auto stepper = std::make_shared<Stepper>(context, lake(), StepperOptions{envs});
  double reward = 0;
  double episodes = 0;
  for (std::uint64_t call = 0; call < kCalls; ++call) {
    const Step seen = stepper->step(actions[call]).to_host();
    reward += sum_of(seen.reward);
    episodes += sum_of(seen.terminated) + sum_of(seen.truncated);
  }
  return [=] {
    stepper->reset();
    for (std::uint64_t call = 0; call < kCalls; ++call) {
      stepper->step(actions[call]);
      stepper->synchronize();
    }
    return Done{kCalls * envs, reward / episodes};
  };
}

Run family_statistics(const Context& context, const Family& family, std::uint64_t envs,
                      std::uint64_t steps) {
  const Mdp mdp = family.make_all(context);
  return statistics(context, mdp, uniform_table(mdp), envs, steps);
}

Run garnet_many(const Context& context, std::uint64_t scale) {
  const Family family = garnet({}, {scale * kInstances}).with_horizon(kGarnetHorizon);
  return family_statistics(context, family, scale * kEnvs, 1000);
}

Run garnet_big(const Context& context, std::uint64_t scale) {
  const Family family = garnet({.states = 1'000'000}).with_horizon(kGarnetHorizon);
  return family_statistics(context, family, scale * kEnvs, 256);
}

Run garnet_wide(const Context& context, std::uint64_t scale) {
  const Family family = garnet({.states = 1000, .successors = 200}).with_horizon(kGarnetHorizon);
  return family_statistics(context, family, scale * kEnvs, 256);
}

/// Each step adds Gaussian noise to its reward.
Run dirichlet_many(const Context& context, std::uint64_t scale) {
  return family_statistics(context, dirichlet({}, {scale * kInstances}), scale * kEnvs, 100);
}

Run garnet_queries(const Context& context, std::uint64_t scale) {
  const Mdp mdp = garnet({}, {kInstances}).make_all(context);
  const std::uint64_t count = scale << 20;
  const RandomIndices instance(context, mdp.instances(), count);
  const RandomIndices state(context, mdp.states(), count);
  const RandomIndices action(context, mdp.actions(), count);
  const auto draw = [=, sampler = std::make_shared<Sampler>(context, mdp)] {
    return sampler->draw({instance[0], state[0], action[0]});
  };
  return [=, mean = sum_of(draw().reward.to_host()) / static_cast<double>(count)] {
    return Done{draw().reward.size(), mean};
  };
}

Run generate_many(const Context& context, std::uint64_t scale) {
  return [=] {
    const Mdp mdp = garnet({}, {scale * kInstances}).make_all(context);
    context.synchronize();
    return Done{mdp.instances(), static_cast<double>(mdp.outcome_count()) / mdp.instances()};
  };
}

Run solve_many(const Context& context, std::uint64_t scale) {
  constexpr double kDiscount = 0.95;
  constexpr double kTolerance = 1e-6;
  const Mdp mdp = garnet({}, {scale * kInstances}).make_all(context).with_discount(kDiscount);
  return [=] {
    const Solution solution = solve(context, mdp, {kTolerance});
    // The peers' tolerance is absolute, and no value passes 1 / (1 - discount).
    if (solution.state_error_bound / (1 - kDiscount) > kTolerance) throw Error("too inaccurate");
    return Done{mdp.instances(), solution.value};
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

Run play_bandit(const Context& context, const Bandit& bandit, const Agent& agent,
                const PlayOptions& options) {
  return [=] {
    return Done{options.runs * options.rounds,
                play(context, bandit, agent, options).curve.back().pseudo_regret.mean};
  };
}

template <class Kind>
Run ten_arms(const Context& context, std::uint64_t scale) {
  return play_bandit(context, {.arms = 10}, Kind{}, {.runs = scale * 4096, .rounds = 2000});
}

Run linucb(const Context& context, std::uint64_t scale) {
  return play_bandit(context, Bandit::with_new_features(10, 8), agents::LinUcb{},
                     {.runs = scale * 1024, .rounds = 500});
}

/// The time includes judging each run's last policy exactly.
Run learn_online(const Context& context, const Mdp& mdp, const OnlineAgent& agent,
                 std::uint64_t scale) {
  return [=] {
    const LearnResult result = learn(context, mdp, agent, {.runs = scale * 1024, .steps = 50'000});
    return Done{result.steps, result.curve.back().value.mean};
  };
}

template <class Kind>
Run cliff(const Context& context, std::uint64_t scale) {
  return learn_online(context, cliffwalking(), Kind{.step_size = {0.5}}, scale);
}

Run river_rmax(const Context& context, std::uint64_t scale) {
  return learn_online(context, riverswim(), agents::RMax{}, scale);
}

Run car_statistics(const Context& context, std::uint64_t scale) {
  return statistics(context, mountaincar(), solve(context, discretised_mountaincar()).policy,
                    scale * kEnvs, 256);
}

}  // namespace

std::vector<Workload> workloads() {
  return {{"lake-stats", lake_stats},
          {"lake-record", lake_record},
          {"lake-per-step", lake_per_step},
          {"lake-episodes", lake_episodes},
          {"lake-step", lake_step},
          {"garnet-many", garnet_many},
          {"garnet-big", garnet_big},
          {"garnet-wide", garnet_wide},
          {"garnet-queries", garnet_queries},
          {"dirichlet-many", dirichlet_many},
          {"generate-many", generate_many},
          {"solve-many", solve_many},
          {"dagger", lake_dagger},
          {"bandit-ucb", ten_arms<agents::Ucb1>},
          {"bandit-thompson", ten_arms<agents::Thompson>},
          {"linucb", linucb},
          {"q-learning", cliff<agents::QLearning>},
          {"sarsa", cliff<agents::Sarsa>},
          {"r-max", river_rmax},
          {"mountaincar", car_statistics}};
}

}  // namespace rollcast::bench
