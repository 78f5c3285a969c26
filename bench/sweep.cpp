#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "workloads.hpp"

namespace rollcast::bench {
namespace {

using On = const Context&;
using Count = std::uint32_t;
using Counts = std::vector<Count>;

Counts powers_of_ten(Count first, Count last) {
  Counts powers;
  for (Count power = first; power <= last; power *= 10) powers.push_back(power);
  return powers;
}

/// Counts each item of `run` as this many.
Run times(std::uint64_t factor, Run run) {
  return [factor, run = std::move(run)] {
    Done done = run();
    done.items *= factor;
    return done;
  };
}

/// Each state has shares of its own.
Policy uneven(const Mdp& mdp) {
  std::mt19937 engine(1);
  std::vector<double> shares(std::size_t{mdp.states()} * mdp.actions());
  for (std::size_t first = 0; first < shares.size(); first += mdp.actions()) {
    double left = 1;
    for (Count action = 0; action < mdp.actions(); ++action) {
      const double part =
          action + 1 < mdp.actions() ? std::generate_canonical<double, 32>(engine) : 1;
      left -= shares[first + action] = left * part;
    }
  }
  return Policy::stochastic(mdp, shares);
}

/// A ring of states, whose steps pay this many distinct rewards.
Mdp ring(Count rewards) {
  constexpr Count kStates = 256;
  MdpBuilder builder(kStates, 4);
  for (Count row = 0; row < 4 * kStates; ++row) {
    builder.add(row / 4, row % 4, {1, (row / 4 + row % 4) % kStates, 1.0 * (row % rewards)});
  }
  return builder.build().with_horizon(100);
}

class Sweep {
 public:
  explicit Sweep(std::uint64_t scale) : scale_(scale) {}

  [[nodiscard]] std::vector<Workload> all() && {
    add_batches();
    add_models("states", powers_of_ten(10, 10'000'000),
               [](Count n) { return GarnetOptions{.states = n}; });
    add_models("outcomes", {1, 2, 4, 10, 30, 100, 200},
               [](Count n) { return GarnetOptions{.states = 256, .successors = n}; });
    add_instances();
    add_policies_and_rewards();
    add_bandits();
    return std::move(cases_);
  }

 private:
  template <class Prepare>
  void add(std::string_view axis, const Counts& values, const Prepare& prepare) {
    for (const Count value : values) {
      cases_.push_back(
          {fmt::format("{}={}", axis, value), [=](On on) { return prepare(on, value); }});
    }
  }

  /// The steps fall as the batch grows, until an environment has few left.
  template <class Prepare>
  void add_batch(std::string_view feature, std::uint64_t work, std::uint64_t fewest_steps,
                 const Prepare& prepare) {
    add(fmt::format("{}:envs", feature), powers_of_ten(1, 1'000'000), [=](On on, Count envs) {
      return prepare(on, Size{envs, std::max(work / std::max(envs, 100U), fewest_steps)});
    });
  }

  void add_batches() {
    add_batch("stats", 1e7, 100,
              [](On on, Size size) { return statistics(on, lake(), Policy::uniform(), size); });
    add_batch("record", 1e7, 100, [](On on, Size size) { return record(on, lake(), size); });
    add_batch("step", 1e6, 20, [](On on, Size size) { return single_steps(on, lake(), size); });
    add_batch("dagger", 1e7, 50, imitation);
    add_batch("mountaincar", 1e6, 50, driving);
    add_batch("q-learning", 1e7, 1000, [](On on, Size size) {
      return learning(on, riverswim(), agents::QLearning{}, size);
    });
    add_batch("ucb1", 1e7, 100,
              [](On on, Size size) { return bandit(on, {.arms = 10}, agents::Ucb1{}, size); });
    add_batch("thompson", 1e6, 50,
              [](On on, Size size) { return bandit(on, {.arms = 10}, agents::Thompson{}, size); });
    add("stats:steps", powers_of_ten(10, 100'000), [](On on, Count steps) {
      return statistics(on, lake(), Policy::uniform(), {4096, steps});
    });
    add("estimate:episodes", powers_of_ten(1000, 10'000'000),
        [](On on, Count count) { return episodes(on, lake(), count); });
    add("query:queries", powers_of_ten(1, 1'000'000),
        [](On on, Count count) { return queries(on, lake(), count); });
  }

  /// Rollouts count steps, and the others outcomes.
  template <class Shape>
  void add_models(std::string_view axis, const Counts& values, const Shape& shape) {
    const auto name = [&](std::string_view feature) { return fmt::format("{}:{}", feature, axis); };
    const auto outcomes = [=](Count n) {
      return std::uint64_t{shape(n).states} * shape(n).actions * shape(n).successors;
    };
    add(name("stats"), values, [=, size = usual()](On on, Count n) {
      return statistics(on, garnet(shape(n)).with_horizon(100).make_all(on), Policy::uniform(),
                        size);
    });
    add(name("generate"), values,
        [=](On on, Count n) { return times(outcomes(n), generation(on, garnet(shape(n)))); });
    add(name("fold"), values, [=](On on, Count n) -> Run {
      return [=, mdp = garnet(shape(n)).make_all(on)] {
        const Simulator simulator(on, mdp, Policy::uniform(), {1});
        return Done{outcomes(n)};
      };
    });
    add(name("solve"), values,
        [=](On on, Count n) { return times(outcomes(n), solution(on, garnet(shape(n)))); });
  }

  void add_instances() {
    const Counts counts = powers_of_ten(1, 100'000);
    add("stats:instances", counts, [](On on, Count n) {
      return statistics(on, garnet({}, {n}).with_horizon(100), {100'000, 200});
    });
    add("solve:instances", counts, [](On on, Count n) { return solution(on, garnet({}, {n})); });
  }

  void add_policies_and_rewards() {
    const auto add_policy = [&](std::string_view name, Policy (*policy)(const Mdp&)) {
      cases_.push_back({fmt::format("stats:policy={}", name), [=, size = usual()](On on) {
                          const Mdp mdp = garnet({}).with_horizon(100).make_all(on);
                          return statistics(on, mdp, policy(mdp), size);
                        }});
    };
    add_policy("uniform", [](const Mdp&) { return Policy::uniform(); });
    add_policy("uneven", uneven);
    add_policy("deterministic",
               [](const Mdp& mdp) { return Policy::deterministic(mdp, Counts(mdp.states(), 1)); });
    add_policy("deterministic-by-step",
               [](const Mdp& mdp) { return solve(Context::cpu(), mdp).policy; });
    add_policy("uniform-by-step", [](const Mdp& mdp) { return uniform_table(mdp, 100); });
    add("stats:rewards", {1, 2, 10, 1000}, [size = usual()](On on, Count n) {
      return statistics(on, ring(n), Policy::uniform(), size);
    });
  }

  /// The work is arms looked at, times the dimension if there is one.
  void add_bandits() {
    const std::uint64_t runs = scale_ * 256;
    for (const char* agent : {"epsilon-greedy", "ucb1", "kl-ucb", "thompson", "exp3"}) {
      add(fmt::format("{}:arms", agent), {2, 10, 30, 100, 1000}, [=](On on, Count arms) {
        return times(arms, bandit(on, {.arms = arms}, open_agent(agent), {runs, 2000}));
      });
    }
    for (const char* agent : {"linucb", "linear-thompson"}) {
      const auto linear = [=](On on, Count arms, Count dimension) {
        return times(
            std::uint64_t{arms} * dimension,
            bandit(on, Bandit::with_new_features(arms, dimension), open_agent(agent), {runs, 100}));
      };
      add(fmt::format("{}:arms", agent), {2, 10, 100, 1000},
          [=](On on, Count n) { return linear(on, n, 8); });
      add(fmt::format("{}:dimension", agent), {2, 8, 24, 64},
          [=](On on, Count n) { return linear(on, 10, n); });
    }
  }

  [[nodiscard]] Size usual() const { return {scale_ * 16'384, 500}; }

  std::uint64_t scale_;
  std::vector<Workload> cases_;
};

}  // namespace

std::vector<Workload> sweep(std::uint64_t scale) { return Sweep(scale).all(); }

}  // namespace rollcast::bench
