#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::ElementsAre;
using testing::Field;

DaggerResult imitate(const Mdp& mdp, const DaggerOptions& options) {
  return dagger(Context::cpu(), mdp, solve(Context::cpu(), mdp).policy, options);
}

TEST(Dagger, LabelsEveryStepOfEveryRound) {
  const auto labels = [](std::uint64_t count) { return Field(&DaggerRound::labels, count); };
  const Mdp mdp = gridworld().with_horizon(5);
  EXPECT_THAT(imitate(mdp, {.rounds = 3, .envs = 2}).rounds,
              ElementsAre(labels(10), labels(20), labels(30)));
  EXPECT_THAT(imitate(mdp, {.rounds = 2, .envs = 70, .steps = 7}).rounds,
              ElementsAre(labels(490), labels(980)));
}

TEST(Dagger, LabelsWhereTheLearnerGoesAndNowhereElse) {
  // The expert goes from 0 to 1. Only a mistake leads to 2, and nothing leads to 3.
  MdpBuilder builder(4, 2);
  builder.add(0, 0, {1, 1, 1}).add(0, 1, {1, 2});
  for (const std::uint32_t state : {1, 2, 3}) {
    builder.add(state, 0, {1, 3, 0, true}).add(state, 1, {1, 3, 1, true});
  }
  const Mdp mdp = builder.build();
  const DaggerResult result = imitate(mdp, {.rounds = 2, .envs = 200});
  EXPECT_THAT(result.policy.probabilities(mdp, 0), ElementsAre(1, 0));
  EXPECT_THAT(result.policy.probabilities(mdp, 2), ElementsAre(0, 1));
  EXPECT_THAT(result.policy.probabilities(mdp, 3), ElementsAre(0.5, 0.5));
  EXPECT_NEAR(result.rounds[0].return_per_env, 1, 4 * std::sqrt(0.5 / 200));
  EXPECT_EQ(result.rounds[1].return_per_env, 2);
}

TEST(Dagger, ApproachesTheExpertOnFrozenLake) {
  const Mdp mdp = frozenlake(frozenlake_8x8());
  const DaggerResult result = imitate(mdp, {.rounds = 8, .envs = 16'384});
  EXPECT_NEAR(result.expert_value, 0.913220150202, 1e-7);
  EXPECT_LT(result.rounds.front().value, 0.8);
  EXPECT_GT(result.value, 0.91);
  EXPECT_EQ(result.policy.shape().steps, 200);
  EXPECT_EQ(evaluate(Context::cpu(), mdp, result.policy).value, result.value);
}

TEST(Dagger, ReturnsTheBestRoundRatherThanTheLast) {
  // This expert always bumps the boundary, so each label makes the learner worse.
  const Mdp mdp = gridworld().with_horizon(6);
  const Policy bad = Policy::deterministic(mdp, std::vector<std::uint32_t>(54, 0), {.steps = 6});
  const DaggerResult result = dagger(Context::cpu(), mdp, bad, {.rounds = 8, .envs = 1});
  for (const DaggerRound& round : result.rounds) EXPECT_LE(round.value, result.value);
  EXPECT_EQ(result.rounds[result.best_rounds[0]].value, result.value);
  EXPECT_GT(result.value, result.rounds.back().value);
}

TEST(Dagger, EachInstanceKeepsItsOwnBestRound) {
  const Mdp mdp = test::random_batch({}, 6).with_horizon(4);
  const DaggerResult result =
      dagger(Context::cpu(), mdp, test::random_policy(mdp), {.rounds = 8, .envs = 6, .repeats = 2});
  EXPECT_NE(std::ranges::min(result.best_rounds), std::ranges::max(result.best_rounds));
  for (std::size_t learner = 0; learner < 12; ++learner) {
    for (const DaggerRound& round : result.rounds)
      EXPECT_LE(round.values[learner], result.values[learner]);
    const Values exact = evaluate(Context::cpu(), mdp, result.policies[learner / 6]);
    EXPECT_NEAR(exact.instance_values[learner % 6], result.values[learner], 1e-12);
  }
  const auto mean = [&](std::ptrdiff_t repeat) {
    return std::reduce(&result.values[6 * repeat], &result.values[6 * repeat] + 6) / 6;
  };
  EXPECT_NEAR(result.value, (mean(0) + mean(1)) / 2, 1e-12);
  EXPECT_NEAR(result.standard_error, std::abs(mean(0) - mean(1)) / 2, 1e-12);
}

TEST(Dagger, FreshEpisodesCanJudgeInPlaceOfTheModel) {
  const Mdp mdp = frozenlake();
  const DaggerResult exact = imitate(mdp, {.rounds = 3, .envs = 500, .repeats = 2});
  const DaggerResult tested =
      imitate(mdp, {.rounds = 3, .envs = 500, .repeats = 2, .test_episodes = 40'000});
  EXPECT_EQ(tested.data, exact.data);
  constexpr double kFourErrors = 4 * 0.5 / 200;
  EXPECT_NEAR(tested.expert_value, exact.expert_value, kFourErrors);
  for (std::size_t round = 0; round < 3; ++round) {
    EXPECT_THAT(tested.rounds[round].values,
                testing::Pointwise(testing::DoubleNear(kFourErrors), exact.rounds[round].values));
    EXPECT_NE(tested.rounds[round].value, exact.rounds[round].value);
  }
}

TEST(Dagger, TheBestOfManyNoisyTestsIsNotTakenForItsValue) {
  const DaggerResult result =
      imitate(frozenlake(), {.rounds = 10, .envs = 100, .repeats = 200, .test_episodes = 4});
  double exact = 0;
  for (const Policy& policy : result.policies)
    exact += evaluate(Context::cpu(), frozenlake(), policy).value / 200;
  EXPECT_NEAR(result.value, exact, 4 * 0.5 / std::sqrt(800));
}

TEST(Dagger, RepeatsThatDoNotFitOneBatchAreTheSameAsAlone) {
  // A table with the policy folded in takes so much here that repeats go two at a time.
  const Mdp mdp = garnet({.states = 512, .actions = 16, .successors = 400})
                      .make_all(Context::cpu())
                      .with_discount(0.5);
  const Expert expert = Expert::optimal(Context::cpu(), mdp);
  const auto run = [&](std::uint32_t first, std::uint32_t repeats) {
    return dagger(
        Context::cpu(), mdp, expert,
        {.rounds = 1, .envs = 5, .repeats = repeats, .first_repeat = first, .diagnostics = false});
  };
  const DaggerResult all = run(0, 3);
  EXPECT_EQ(all.policies[2], run(2, 1).policy);
  EXPECT_NE(all.policies[2], all.policies[0]);
}

TEST(Beta, FollowsItsSchedule) {
  const BetaSchedule linear = linear_beta(15);
  EXPECT_THAT((std::vector{linear(0), linear(5), linear(15), linear(99)}),
              ElementsAre(1, 2.0 / 3, 0, 0));
  EXPECT_EQ(exponential_beta(0.5)(11), 1.0 / 2048);
  EXPECT_THAT((std::vector{exponential_beta(0)(0), exponential_beta(0)(1)}), ElementsAre(1, 0));
  EXPECT_THAT([] { return constant_beta(1.5); }, IsRefused("beta is 1.5"));
  EXPECT_THAT(imitate(frozenlake(), {.rounds = 2, .beta = linear}).rounds,
              ElementsAre(Field(&DaggerRound::beta, 1), Field(&DaggerRound::beta, 14.0 / 15)));
}

TEST(Dagger, RoundsDrawAfresh) {
  const Mdp mdp = test::RandomModel{.actions = 1}.build().with_horizon(20);
  const DaggerResult result = imitate(mdp, {.rounds = 2, .envs = 10});
  EXPECT_NE(result.rounds[0].return_per_env, result.rounds[1].return_per_env);
}

TEST(Dagger, RefusesWhatItCannotImitate) {
  EXPECT_THAT([] { return imitate(taxi(), {.repeats = 16'000'000}); },
              IsRefused("tables would take"));
  EXPECT_THAT([] { return imitate(frozenlake(), {.repeats = 0}); }, IsRefused("repeats is 0"));
  EXPECT_THAT([] { return imitate(frozenlake(), {.steps = 1, .episodes = 1}); },
              IsRefused("at most one"));
  EXPECT_THAT(
      [] { return imitate(frozenlake(), {.beta = [](std::uint32_t round) { return round; }}); },
      IsRefused("beta is 2 in round 2"));
  EXPECT_THAT([] { return imitate(frozenlake(), {.rounds = 0}); }, IsRefused("rounds is 0"));
  // The expert ends at once, but the first learner may enter a loop.
  const Mdp trap =
      MdpBuilder(2, 2).add(0, 0, {1, 0, 1, true}).add(0, 1, {1, 1}).add(1, 0, {1, 1}).build();
  EXPECT_THAT([&] { return imitate(trap, {}); }, IsRefused("may never end"));
  EXPECT_NEAR(imitate(trap, {.steps = 5}).value, 1, 1e-12);
}

}  // namespace
}  // namespace rollcast
