// The calls that spread over ranks give each of them what one process would get.
#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "support/ranks.hpp"

namespace rollcast::test {
namespace {

Mdp garnets(int instances) {
  return open_model("garnet:states=6,actions=3,successors=2,instances=" + std::to_string(instances))
      .family.make_all(Context::cpu())
      .with_horizon(7);
}

Policy noisy_best(const Mdp& mdp) {
  return Expert::noisy(mdp, solve(Context::cpu(), mdp).policy, 0.3)
      .table()
      .value_or(Policy::uniform());
}

/// Calls `expect_same(spread, alone)` on every rank's result of `work`.
template <class Work, class Expect>
void compare(const Work& work, const Expect& expect_same) {
  const auto alone = work(Context::cpu(1));
  for (const unsigned size : {2, 3}) {
    SCOPED_TRACE(testing::Message() << size << " ranks");
    for (const auto& spread : on_ranks(size, work)) expect_same(spread, alone);
  }
}

void expect_same_statistics(const Statistics& spread, const Statistics& alone) {
  EXPECT_EQ(spread.digest, alone.digest);
  EXPECT_EQ(spread.steps, alone.steps);
  EXPECT_EQ(spread.episodes, alone.episodes);
  EXPECT_NEAR(spread.mean_return, alone.mean_return, 1e-12);
}

void expect_same_run(const DaggerResult& spread, const DaggerResult& alone) {
  EXPECT_EQ(spread.digest, alone.digest);
  EXPECT_TRUE(spread.policies == alone.policies);
  EXPECT_TRUE(spread.data == alone.data);
  EXPECT_EQ(spread.values, alone.values);
  EXPECT_EQ(spread.queries, alone.queries);
  EXPECT_EQ(spread.out_of_queries, alone.out_of_queries);
  EXPECT_NEAR(spread.rounds.back().return_per_env, alone.rounds.back().return_per_env, 1e-12);
}

using Collective = Files;

/// Instances and replicas that are cut by either axis, or leave a rank spare.
constexpr std::pair<int, std::uint64_t> kShapes[]{{1, 1}, {1, 50}, {2, 35}, {7, 1}, {6, 5}};

TEST_F(Collective, RolloutsRecordEachRanksPortion) {
  for (const auto& [instances, replicas] : kShapes) {
    const Mdp mdp = garnets(instances);
    const RolloutOptions options{replicas * instances, 20, 3, 11, true};
    compare([&](const Context& on) { return rollout(on, mdp, noisy_best(mdp), options); },
            [&](const Rollout& spread, const Rollout& alone) {
              expect_same_statistics(spread, alone);
              const Portion& own = spread.portion;
              ASSERT_NE(spread.trajectories.has_value(), own.spare);
              if (!spread.trajectories || !alone.trajectories) return;
              const std::uint64_t last = (own.first_instance + own.instances - 1) * replicas +
                                         own.first_replica + own.replicas - 1;
              EXPECT_EQ(spread.trajectories->at(19, own.envs() - 1).reward,
                        alone.trajectories->at(19, last).reward);
            });
  }
}

TEST_F(Collective, Estimates) {
  for (const auto& [instances, replicas] : kShapes) {
    const Mdp mdp = garnets(instances);
    // With 256 replicas, some of them play one episode more.
    const EstimateOptions options{(replicas > 5 ? 13 * replicas : replicas + 1) * instances, 3};
    compare([&](const Context& on) { return estimate(on, mdp, noisy_best(mdp), options); },
            [](const Estimate& spread, const Estimate& alone) {
              expect_same_statistics(spread, alone);
              EXPECT_EQ(spread.instance_returns, alone.instance_returns);
              EXPECT_EQ(spread.standard_error, alone.standard_error);
            });
  }
}

TEST_F(Collective, Bandits) {
  for (const std::uint64_t runs : {2, 50}) {
    const PlayOptions options{runs, 40, 3, 11, {10}};
    compare([&](const Context& on) { return play(on, {}, open_agent("thompson"), options); },
            [](const PlayResult& spread, const PlayResult& alone) {
              EXPECT_EQ(spread.digest, alone.digest);
              EXPECT_EQ(spread.pulls, alone.pulls);
              EXPECT_EQ(spread.curve[0].pseudo_regret.quantiles,
                        alone.curve[0].pseudo_regret.quantiles);
              EXPECT_EQ(spread.curve[1].best_arm_rate, alone.curve[1].best_arm_rate);
            });
  }
}

TEST_F(Collective, LearningAgents) {
  for (const auto& [instances, replicas] : kShapes) {
    for (const char* agent : {"sarsa", "r-max:visits=3"}) {
      const LearnOptions options{.runs = replicas * instances, .steps = 200, .checkpoints = {50}};
      const Mdp mdp = garnets(instances);
      compare([&](const Context& on) { return learn(on, mdp, open_online_agent(agent), options); },
              [](const LearnResult& spread, const LearnResult& alone) {
                EXPECT_EQ(spread.digest, alone.digest);
                EXPECT_TRUE(spread.policies == alone.policies);
                EXPECT_EQ(spread.values, alone.values);
                EXPECT_EQ(spread.q_values, alone.q_values);
                EXPECT_EQ(spread.curve[0].mean_return.mean, alone.curve[0].mean_return.mean);
              });
    }
  }
}

TEST_F(Collective, DaggerWithTables) {
  for (const auto& [instances, replicas] : kShapes) {
    const Mdp mdp = garnets(instances);
    const std::uint64_t envs = replicas * instances;
    for (const DaggerOptions& options :
         {DaggerOptions{.rounds = 3, .envs = envs, .repeats = 4, .keep_trajectories = true},
          {.rounds = 2, .envs = envs, .steps = 9, .beta = constant_beta(0.5), .test_episodes = 42},
          {.rounds = 2,
           .envs = envs,
           .episodes = (replicas + 3) * instances,
           .learner = table_learner({.frequencies = true}),
           .repeats = 2,
           .test_episodes = 42}}) {
      for (const Policy& expert : {solve(Context::cpu(), mdp).policy, noisy_best(mdp)})
        compare([&](const Context& on) { return dagger(on, mdp, expert, options); },
                expect_same_run);
    }
  }
}

TEST_F(Collective, DaggerCountsAPlaceOnceWhoeverAsksAndStopsAtTheCap) {
  const Mdp lake = frozenlake().with_horizon(20);
  const Expert expert = Expert::deterministic(
      [](std::span<const Question> asked) {
        std::vector<std::uint32_t> labels(asked.size());
        std::ranges::transform(asked, labels.begin(), [](Question q) { return 1 + q.state % 2; });
        return labels;
      },
      {.per_step = true});
  DaggerOptions options{.rounds = 6, .envs = 12, .beta = linear_beta(2)};
  const auto run = [&](const Context& on) { return dagger(on, lake, expert, options); };
  compare(run, expect_same_run);
  options.max_queries = run(Context::cpu()).rounds[2].queries;
  EXPECT_TRUE(run(Context::cpu()).out_of_queries);
  compare(run, expect_same_run);
}

TEST_F(Collective, DaggerDrivenByTheCallerGoesOnFromAnotherNumberOfRanks) {
  const Mdp mdp = garnets(2);
  const Policy expert = solve(Context::cpu(), mdp).policy;
  DaggerOptions options{.rounds = 3, .envs = 10, .repeats = 2};
  const DaggerResult alone = dagger(Context::cpu(), mdp, expert, options);
  options.checkpoint = path("run.npz");
  on_ranks(3, [&](const Context& on) {
    Dagger run(on, mdp, expert, options);
    DataSet own = run.collect();
    run.label(own);
    run.aggregate(own);
    const DaggerRound round = run.fit();
    run.save(options.checkpoint);
    return round;
  });
  for (const DaggerResult& spread :
       on_ranks(2, [&](const Context& on) { return dagger(on, mdp, expert, options); })) {
    EXPECT_EQ(spread.resumed_rounds, 1);
    expect_same_run(spread, alone);
  }
}

}  // namespace
}  // namespace rollcast::test
