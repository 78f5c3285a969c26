#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/errors.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::Each;

const Context kCpu = Context::cpu();

Mdp loop(double reward) { return MdpBuilder(1, 1).add(0, 0, {.reward = reward}).build(); }

// Sutton and Barto, example 6.6.
TEST(Learn, QLearningFindsTheCliffsEdgeAndSarsaEarnsMoreOnTheWay) {
  const LearnOptions options{.runs = 1000, .episodes = 500, .checkpoints = {400}};
  const LearnResult q = learn(kCpu, cliffwalking(), agents::QLearning{.step_size = {0.5}}, options);
  const LearnResult sarsa = learn(kCpu, cliffwalking(), agents::Sarsa{.step_size = {0.5}}, options);
  EXPECT_THAT(q.values, Each(testing::DoubleNear(-13, 1e-9)));
  EXPECT_NEAR(q.optimal_value, -13, 1e-9);
  EXPECT_NEAR(q.curve.back().mean_return.mean, -50, 3);
  EXPECT_NEAR(sarsa.curve.back().mean_return.mean, -27, 3);
  EXPECT_GT(sarsa.mean_return.mean, q.mean_return.mean + 15);
  EXPECT_LT(sarsa.curve.back().value.mean, -15);
  EXPECT_EQ(q.curve.back().episodes, 500);
}

TEST(Learn, TruncationIsNotTermination) {
  const Mdp mdp = loop(1).with_discount(0.9).with_horizon(5);
  for (const OnlineAgent& agent :
       {OnlineAgent(agents::QLearning{}), OnlineAgent(agents::Sarsa{})}) {
    const LearnResult result = learn(kCpu, mdp, agent, {.runs = 1});
    EXPECT_NEAR(result.q_values.at(0), 10, 1e-3);
    EXPECT_NEAR(result.values.at(0), 4.0951, 1e-9);
    EXPECT_NEAR(result.mean_return.mean, 4.0951, 1e-9);
  }
  const LearnResult per_step = learn(kCpu, mdp, agents::QLearning{.per_step = true}, {.runs = 1});
  EXPECT_THAT(per_step.q_values,
              testing::Pointwise(testing::FloatNear(1e-4F), {4.0951F, 3.439F, 2.71F, 1.9F, 1.0F}));
}

TEST(Learn, AHorizonAloneBoundsTheValuesWithoutMakingTheAgentImpatient) {
  EXPECT_NEAR(
      learn(kCpu, loop(1).with_horizon(20), agents::QLearning{}, {.runs = 1}).q_values.at(0), 100,
      0.01);
  MdpBuilder builder(2, 2);
  builder.add(0, 0, {.reward = 1, .terminal = true}).add(0, 1, {.next_state = 1});
  const Mdp wait = builder.add(1, 0, {.reward = 1.5, .terminal = true}).build().with_horizon(2);
  EXPECT_THAT(learn(kCpu, wait, agents::QLearning{}, {.runs = 4}).values, Each(1.5));
}

TEST(Learn, RMaxPaysToEndRatherThanLoseALittleForEver) {
  MdpBuilder builder(1, 2);
  const Mdp mdp =
      builder.add(0, 0, {.reward = -0.01}).add(0, 1, {.reward = -2, .terminal = true}).build();
  EXPECT_NEAR(learn(kCpu, mdp, agents::RMax{}, {.runs = 1, .episodes = 100}).values.at(0), -2,
              1e-9);
}

TEST(Learn, RMaxSolvesRiverSwimWhereEpsilonGreedyStaysAtTheBank) {
  const LearnOptions options{.runs = 200, .steps = 20'000};
  const LearnResult result = learn(kCpu, riverswim(), agents::RMax{.visits = 100}, options);
  EXPECT_THAT(result.values, Each(testing::DoubleNear(result.optimal_value, 1e-3)));
  EXPECT_NEAR(learn(kCpu, riverswim(), agents::QLearning{}, options).curve.back().value.mean, 0.1,
              1e-3);

  const Mdp discounted = riverswim().with_horizon({}).with_discount(0.95);
  const LearnResult endless = learn(kCpu, discounted, agents::RMax{.visits = 100}, options);
  EXPECT_THAT(endless.values, Each(testing::DoubleNear(endless.optimal_value, 1e-6)));
}

TEST(Learn, RMaxFindsDeepSeasTreasureInEachInstance) {
  const Mdp mdp = deepsea({.size = 8}, {.count = 5}).make_all(kCpu);
  const LearnResult result =
      learn(kCpu, mdp, agents::RMax{.visits = 1}, {.runs = 10, .episodes = 100});
  EXPECT_THAT(result.values, Each(testing::DoubleNear(0.99, 1e-9)));
}

TEST(Learn, AnInstanceLearnsTheSameAloneAndInABatch) {
  const Family tasks = garnet({.states = 5}, {.count = 4}).with_discount(0.9);
  for (const char* name : {"sarsa", "r-max:visits=3"}) {
    const auto values = [&](const Mdp& mdp) {
      return learn(kCpu, mdp, open_online_agent(name), {.runs = 2UL * mdp.instances(), .steps = 60})
          .values;
    };
    const std::vector<double> all = values(tasks.make_all(kCpu));
    EXPECT_THAT(values(tasks.make(kCpu, 3, 1)), testing::ElementsAre(all[6], all[7]));
  }
}

TEST(Learn, NoAgentTakesAnUnavailableAction) {
  MdpBuilder builder(2, 6);
  builder.add(0, 1, {.next_state = 1, .reward = -1}).add(0, 5, {.reward = -3, .terminal = true});
  const Mdp mdp = builder.add(1, 4, {.reward = -1, .terminal = true}).build();
  for (const char* name : {"q-learning:epsilon=1", "sarsa:epsilon=0.5", "r-max"}) {
    const LearnResult result =
        learn(kCpu, mdp, open_online_agent(name), {.runs = 40, .steps = 900, .record = true});
    ASSERT_TRUE(result.history);
    for (std::uint64_t step = 0; step < 900; ++step) {
      const Transition seen = result.history->steps.at(step, step % 40);
      ASSERT_TRUE(mdp.available(seen.state, seen.action)) << name;
    }
    EXPECT_THAT(result.values, Each(testing::DoubleNear(-2, 1e-9))) << name;
  }
}

TEST(Learn, APolicyThatNeverEndsIsCountedAndLeftOutOfTheMean) {
  MdpBuilder builder(1, 2);
  const Mdp mdp =
      builder.add(0, 0, {.reward = -1}).add(0, 1, {.reward = -2, .terminal = true}).build();
  // After one step, a run prefers the action that it did not take.
  const LearnResult result = learn(kCpu, mdp, agents::QLearning{}, {.runs = 400, .steps = 1});
  EXPECT_NEAR(result.curve.back().value.mean, -2, 1e-9);
  EXPECT_NEAR(static_cast<double>(result.curve.back().endless_runs), 200, 40);
}

TEST(Learn, AnEpisodeThatNeverEndsIsGivenUpOn) {
  MdpBuilder builder(1, 2);
  const Mdp mdp = builder.add(0, 0, {}).add(0, 1, {.reward = -1, .terminal = true}).build();
  EXPECT_THAT(
      [&] {
        return learn(kCpu, mdp, agents::QLearning{.epsilon = {0}}, {.runs = 1, .episodes = 5});
      },
      IsRefused("an episode has not ended"));
}

TEST(Learn, RefusesBadSettingsByTheirCause) {
  const auto learning = [](const char* agent, const LearnOptions& options = {}) {
    return [=] { return learn(kCpu, cliffwalking(), open_online_agent(agent), options); };
  };
  EXPECT_THAT(learning("dqn"), IsRefused("dqn", "q-learning, sarsa, r-max"));
  EXPECT_THAT(learning("sarsa:epsilon=1.5"), IsRefused("epsilon is 1.5"));
  EXPECT_THAT(learning("sarsa:over=5"), IsRefused("over", "last_epsilon"));
  EXPECT_THAT(learning("sarsa:last_epsilon=0,decay=harmonic"),
              IsRefused("epsilon is 0 at one end"));
  EXPECT_THAT(learning("sarsa:per_step=true"), IsRefused("needs a horizon"));
  EXPECT_THAT(learning("r-max:visits=0"), IsRefused("visits is 0"));
  EXPECT_THAT(learning("r-max:discount=1"), IsRefused("discount 1"));
  EXPECT_THAT(learning("sarsa", {.episodes = 3, .record = true}), IsRefused("a number of steps"));
  EXPECT_THAT(learning("sarsa", {.steps = 5, .checkpoints = {6}}), IsRefused("checkpoint is 6"));
  EXPECT_THAT(learning("sarsa", {.runs = kMaxEnvs}), IsRefused("GB"));
  EXPECT_THAT([] { check_fits(agents::RMax{}, taxi().with_horizon(1'000'000)); }, IsRefused("MiB"));
}

}  // namespace
}  // namespace rollcast
