#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

/// Two states that lead to the first. State 1 lacks action 0.
Mdp pair_of_states() {
  MdpBuilder builder(2, 3);
  for (const std::uint32_t action : {0, 1, 2}) builder.add(0, action, {1, 0});
  return builder.add(1, 1, {1, 0}).add(1, 2, {1, 0}).build().with_horizon(3);
}

std::vector<double> learned(const Learner& learner, std::uint32_t state, std::uint32_t step) {
  const DataSet data{true, {{.label = 1}, {.label = 2}, {.step = 1, .label = 2, .count = 2}}};
  return clone(Context::cpu(), pair_of_states(), data, learner)
      .probabilities(pair_of_states(), state, {step});
}

TEST(TableLearner, PlaysTheLowestOfTheCommonestLabels) {
  EXPECT_THAT(learned(table_learner(), 0, 0), ElementsAre(0, 1, 0));
  EXPECT_THAT(learned(table_learner(), 0, 1), ElementsAre(0, 0, 1));
  EXPECT_THAT(learned(table_learner({.per_step = false}), 0, 0), ElementsAre(0, 0, 1));
}

TEST(TableLearner, CanPlayTheFrequencies) {
  EXPECT_THAT(learned(table_learner({.frequencies = true}), 0, 0), ElementsAre(0, 0.5, 0.5));
  EXPECT_THAT(learned(table_learner({.frequencies = true, .per_step = false}), 0, 2),
              ElementsAre(0, 0.25, 0.75));
}

TEST(TableLearner, GuessesAmongAvailableActionsUnlessItBorrows) {
  EXPECT_THAT(learned(table_learner(), 0, 2), testing::Each(1.0 / 3));
  EXPECT_THAT(learned(table_learner({.borrow_steps = true}), 0, 2), ElementsAre(0, 0, 1));
  EXPECT_THAT(learned(table_learner({.borrow_steps = true}), 1, 2), ElementsAre(0, 0.5, 0.5));
}

TEST(TableLearner, IsPerStepExactlyWhenTheExpertIsUnlessTold) {
  const Mdp mdp = pair_of_states();
  const auto steps = [&](const Policy& expert, std::optional<bool> per_step) {
    return clone(Context::cpu(), mdp, expert, {.learner = table_learner({.per_step = per_step})})
        .policy.shape()
        .steps;
  };
  EXPECT_EQ(steps(test::random_policy(mdp), {}), 1);
  EXPECT_EQ(steps(test::random_policy(mdp, 3), {}), 3);
  EXPECT_EQ(steps(test::random_policy(mdp), true), 3);
  EXPECT_EQ(steps(test::random_policy(mdp, 3), false), 1);
}

TEST(SoftmaxLearner, ReachesTheMinimumOfTheCrossEntropy) {
  // One feature tells the states apart, so the minimum is at the frequencies.
  const Learner learner = softmax_learner({1, {1e6, 3e6}}, {.l2 = 1e-9});
  EXPECT_THAT(learned(learner, 0, 0), Pointwise(DoubleNear(1e-4), {0.0, 0.25, 0.75}));
  EXPECT_EQ(learned(learner, 1, 0)[0], 0);
  EXPECT_THAT(learned(softmax_learner({1, {0, 0}}, {.greedy = true}), 1, 0), ElementsAre(0, 0, 1));
}

TEST(SoftmaxLearner, HoldsNothingAgainstAnActionWhereItIsUnavailable) {
  const DataSet data{.counts = {{.label = 0}, {.state = 1, .label = 1, .count = 9}}};
  const Policy policy = clone(Context::cpu(), pair_of_states(), data, softmax_learner({1, {0, 0}}));
  EXPECT_GT(policy.probabilities(pair_of_states(), 0)[0], 0.98);
  EXPECT_GT(policy.probabilities(pair_of_states(), 1)[1], 0.98);
}

TEST(SoftmaxLearner, BeatsTheTableWhereNeitherHasALabel) {
  constexpr std::uint32_t kSide = 15;
  Grid grid{std::vector(kSide, std::string(kSide, '.'))};
  grid.rows[7][7] = 'T';
  for (const std::uint32_t row : {0, 14}) grid.rows[row][0] = grid.rows[row][14] = 'S';
  const Mdp mdp = gridworld(grid).with_discount(0.9);
  Features coordinates{2};
  for (std::uint32_t row = 0; row < kSide; ++row) {
    for (std::uint32_t column = 0; column < kSide; ++column)
      coordinates.values.insert(coordinates.values.end(), {1.0 * row, 1.0 * column});
  }
  const Solution best = solve(Context::cpu(), mdp);
  const DaggerResult table = clone(Context::cpu(), mdp, best.policy, {.episodes = 40});
  const Policy softmax = clone(Context::cpu(), mdp, table.data, softmax_learner(coordinates));

  std::set<std::uint32_t> seen;
  for (const LabelCount& entry : table.data.counts) seen.insert(entry.state);
  const auto chance_of_an_optimal_action = [&](const Policy& policy) {
    double sum = 0;
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      if (seen.contains(state)) continue;
      for (const std::uint32_t action : optimal_actions(mdp, best, state))
        sum += policy.probabilities(mdp, state)[action];
    }
    return sum / static_cast<double>(mdp.states() - seen.size());
  };
  EXPECT_LT(seen.size(), mdp.states() / 2);
  EXPECT_LT(chance_of_an_optimal_action(table.policy), 0.4);
  EXPECT_GT(chance_of_an_optimal_action(softmax), 0.8);
}

TEST(SoftmaxLearner, RefusesFeaturesThatDoNotFit) {
  EXPECT_THAT([] { return softmax_learner({2, {1, 2, 3}}); }, IsRefused("3 feature values"));
  EXPECT_THAT([] { return softmax_learner({1, {1, std::numeric_limits<double>::quiet_NaN()}}); },
              IsRefused("feature 0 of row 1 is nan"));
  EXPECT_THAT([] { return learned(softmax_learner({1, {1, 2, 3}}), 0, 0); },
              IsRefused("3 rows", "2 states"));
}

TEST(OwnLearner, SeesItsRepeatsLabelsAndCanBeTriedAgain) {
  const Mdp mdp = pair_of_states();
  bool fails = true;
  std::vector<std::size_t> sizes;
  const Learner own{[&](const Examples& examples) {
    if (std::exchange(fails, false)) throw std::logic_error("busy");
    sizes.push_back(examples.trajectories.size());
    EXPECT_THAT(
        examples.counts,
        ElementsAre(LabelCount{.repeat = examples.repeat, .label = 2, .count = sizes.back()}));
    return Policy::deterministic(mdp, {examples.repeat, 1});
  }};
  Dagger run(Context::cpu(), mdp, Policy::deterministic(mdp, {2, 2}),
             {.envs = 2, .learner = own, .repeats = 2, .keep_trajectories = true});
  EXPECT_THROW(run.run_round(), std::logic_error);
  run.run_round();
  run.run_round();
  EXPECT_THAT(sizes, ElementsAre(6, 6, 12, 12));
  for (const Demonstration& step : run.data().trajectories) {
    EXPECT_TRUE(step.round == 0 || step.action == step.repeat);
  }
}

}  // namespace
}  // namespace rollcast
