#include "runs.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace rollcast::bench {
namespace {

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

}  // namespace

Mdp lake() { return frozenlake(frozenlake_8x8()); }

Policy uniform_table(const Mdp& mdp, std::uint32_t steps) {
  const std::size_t size = std::size_t{steps} * mdp.states() * mdp.actions();
  return Policy::stochastic(mdp, std::vector(size, 1.0 / mdp.actions()), {.steps = steps});
}

Run statistics(const Context& context, const Environment& environment, const Policy& policy,
               Size size) {
  const auto simulator =
      std::make_shared<Simulator>(context, environment, policy, BatchOptions{size.envs});
  return [=] {
    simulator->restart();
    simulator->run(size.steps);
    const Statistics seen = simulator->statistics();
    return Done{seen.steps, seen.mean_return};
  };
}

Run statistics(const Context& context, const Family& family, Size size) {
  const Mdp mdp = family.make_all(context);
  return statistics(context, mdp, uniform_table(mdp), size);
}

Run record(const Context& context, const Mdp& mdp, Size size) {
  const auto simulator =
      std::make_shared<Simulator>(context, mdp, uniform_table(mdp), BatchOptions{size.envs});
  const auto into =
      std::make_shared<Trajectories>(Trajectories::allocate(context, mdp, size.steps, size.envs));
  return [=] {
    simulator->restart();
    simulator->record(*into);
    const Statistics seen = simulator->statistics();
    return Done{seen.steps, seen.mean_return, seen.steps * Trajectories::transition_bytes(mdp)};
  };
}

Run single_steps(const Context& context, const Mdp& mdp, Size size) {
  const RandomIndices actions(context, mdp.actions(), size.envs, size.steps);
  const auto stepper = std::make_shared<Stepper>(context, mdp, StepperOptions{size.envs});
  double reward = 0;
  double ends = 0;
  for (std::uint64_t call = 0; call < size.steps; ++call) {
    const Step seen = stepper->step(actions[call]).to_host();
    reward += sum_of(seen.reward);
    ends += sum_of(seen.terminated) + sum_of(seen.truncated);
  }
  return [=] {
    stepper->reset();
    for (std::uint64_t call = 0; call < size.steps; ++call) {
      stepper->step(actions[call]);
      stepper->synchronize();
    }
    return Done{size.steps * size.envs, reward / ends};
  };
}

Run episodes(const Context& context, const Mdp& mdp, std::uint64_t count) {
  return [=] {
    const Estimate seen = estimate(context, mdp, uniform_table(mdp), {.episodes = count});
    return Done{seen.steps, seen.mean_return};
  };
}

Run queries(const Context& context, const Mdp& mdp, std::uint64_t count) {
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

Run solution(const Context& context, const Family& family) {
  constexpr double kDiscount = 0.95;
  constexpr double kTolerance = 1e-6;
  const Mdp mdp = family.make_all(context).with_discount(kDiscount);
  return [=] {
    const Solution solved = solve(context, mdp, {kTolerance});
    // The peers' tolerance is absolute, and no value passes 1 / (1 - discount).
    if (solved.state_error_bound / (1 - kDiscount) > kTolerance) throw Error("too inaccurate");
    return Done{mdp.instances(), solved.value};
  };
}

Run generation(const Context& context, const Family& family) {
  return [=] {
    const Mdp mdp = family.make_all(context);
    context.synchronize();
    return Done{mdp.instances(), static_cast<double>(mdp.outcome_count()) / mdp.instances()};
  };
}

Run imitation(const Context& context, Size size) {
  const Policy expert = solve(context, lake().with_horizon({}).with_discount(0.99)).policy;
  return [=, mdp = lake()] {
    const DaggerResult result =
        dagger(context, mdp, expert, {.rounds = 10, .envs = size.envs, .steps = size.steps});
    return Done{result.labels, result.rounds.back().return_per_env};
  };
}

Run bandit(const Context& context, const Bandit& problem, const Agent& agent, Size size) {
  const PlayOptions options{.runs = size.envs, .rounds = static_cast<std::uint32_t>(size.steps)};
  return [=] {
    return Done{size.envs * size.steps,
                play(context, problem, agent, options).curve.back().pseudo_regret.mean};
  };
}

Run learning(const Context& context, const Mdp& mdp, const OnlineAgent& agent, Size size) {
  const LearnOptions options{.runs = size.envs, .steps = static_cast<std::uint32_t>(size.steps)};
  return [=] {
    const LearnResult result = learn(context, mdp, agent, options);
    return Done{result.steps, result.curve.back().value.mean};
  };
}

Run driving(const Context& context, Size size) {
  return statistics(context, mountaincar(), solve(context, discretised_mountaincar()).policy, size);
}

}  // namespace rollcast::bench
