#include <cmath>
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
  EXPECT_EQ(result.rounds[result.best_round].value, result.value);
  EXPECT_GT(result.value, result.rounds.back().value);
}

TEST(Dagger, RoundsDrawAfresh) {
  const Mdp mdp = test::RandomModel{.actions = 1}.build().with_horizon(20);
  const DaggerResult result = imitate(mdp, {.rounds = 2, .envs = 10});
  EXPECT_NE(result.rounds[0].return_per_env, result.rounds[1].return_per_env);
}

TEST(Dagger, RefusesWhatItCannotImitate) {
  EXPECT_THAT([] { return dagger(Context::cpu(), frozenlake(), Policy::uniform()); },
              IsRefused("at random in state 0"));
  EXPECT_THAT([] { return imitate(frozenlake(), {.rounds = 0}); }, IsRefused("rounds is 0"));
  // The expert ends at once, but the first learner may enter a loop.
  const Mdp trap =
      MdpBuilder(2, 2).add(0, 0, {1, 0, 1, true}).add(0, 1, {1, 1}).add(1, 0, {1, 1}).build();
  EXPECT_THAT([&] { return imitate(trap, {}); }, IsRefused("may never end"));
  EXPECT_NEAR(imitate(trap, {.steps = 5}).value, 1, 1e-12);
}

}  // namespace
}  // namespace rollcast
