#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/mdp_builder.hpp>

#include "support/errors.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::ElementsAre;

/// State "hall", action "wait" has `probabilities`, each with a reward of its own.
Mdp with_row(const std::vector<double>& probabilities) {
  MdpBuilder builder(1, 1);
  builder.name_states(Names({"hall"})).name_actions(Names({"wait"}));
  double reward = 0;
  for (const double probability : probabilities) builder.add(0, 0, {probability, 0, reward++});
  return builder.build();
}

TEST(MdpBuilder, RescalesRowsThatRoundingHasMoved) {
  EXPECT_NEAR(with_row({0.7, 0.2, 0.1}).outcomes(0, 0)[0].probability, 0.7, 1e-15);
  const double third = 1.0F / 3;
  EXPECT_NEAR(with_row({third, third, third}).outcomes(0, 0)[2].probability, 1.0 / 3, 1e-15);
  EXPECT_NEAR(with_row({0.33333, 0.33333, 0.33333}).outcomes(0, 0)[1].probability, 1.0 / 3, 1e-15);
}

TEST(MdpBuilder, RefusesBadDistributionsByStateAndAction) {
  const char* place = "state hall, action wait";
  EXPECT_THAT([] { return with_row({0.6, 0.6}); }, IsRefused(place, "sum to 1.2"));
  EXPECT_THAT([] { return with_row({1.2, -0.2}); }, IsRefused(place, "1.2"));
  EXPECT_THAT([] { return with_row({-0.2, 1.2}); }, IsRefused(place, "-0.2"));
  EXPECT_THAT([] { return with_row({NAN}); }, IsRefused(place, "nan"));
  EXPECT_THAT([] { return with_row({0.0}); }, IsRefused(place, "sum to 0"));
}

TEST(MdpBuilder, RefusesRewardsThatFloat32CannotHold) {
  EXPECT_THAT([] { MdpBuilder(1, 1).add(0, 0, {.reward = 1e39}); }, IsRefused("reward", "1e+39"));
  EXPECT_THAT([] { MdpBuilder(1, 1).add(0, 0, {.reward = NAN}); }, IsRefused("reward", "nan"));
}

TEST(MdpBuilder, AddsUpRepeatsAndKeepsRewardsApart) {
  MdpBuilder builder(2, 1);
  builder.add(0, 0, {0.25, 1, 5}).add(0, 0, {0.25, 1, -1}).add(0, 0, {0, 0, 9});
  builder.add(0, 0, {0.5, 1, 5}).add(1, 0, {1, 1});
  EXPECT_THAT(builder.build().outcomes(0, 0),
              ElementsAre(Outcome{0.25, 1, -1}, Outcome{0.75, 1, 5}));
}

TEST(MdpBuilder, APairWithoutOutcomesIsUnavailable) {
  const Mdp mdp = MdpBuilder(1, 2).add(0, 1, {}).build();
  EXPECT_FALSE(mdp.available(0, 0));
  EXPECT_TRUE(mdp.available(0, 1));
}

TEST(MdpBuilder, ATerminalStateLosesItsOwnRows) {
  const Mdp mdp = MdpBuilder(2, 1).add(0, 0, {1, 1, 1}).add(1, 0, {0.5, 1, 5}).end_in(1).build();
  EXPECT_THAT(mdp.outcomes(0, 0), ElementsAre(Outcome{1, 1, 1, true}));
  EXPECT_FALSE(mdp.available(1, 0));
}

TEST(MdpBuilder, RefusesDeadEnds) {
  EXPECT_THAT([] { return MdpBuilder(2, 1).add(0, 0, {1, 1}).build(); },
              IsRefused("state 0, action 0 leads to state 1"));
  EXPECT_THAT([] { return MdpBuilder(2, 1).add(0, 0, {}).add_start(1).build(); },
              IsRefused("start in state 1"));
}

TEST(MdpBuilder, RefusesIndicesAndSizesOutOfRange) {
  EXPECT_THAT([] { MdpBuilder(2, 1).add(2, 0, {}); }, IsRefused("state 2", "0 to 1"));
  EXPECT_THAT([] { MdpBuilder(2, 1).add(0, 0, {1, 7}); }, IsRefused("next state", "is 7"));
  EXPECT_THAT([] { MdpBuilder(0, 1); }, IsRefused("states is 0"));
  EXPECT_THAT([] { MdpBuilder(100'000, 100'000); }, IsRefused("states x actions"));
}

TEST(MdpBuilder, SplitsABernoulliRewardIntoTwoOutcomes) {
  MdpBuilder builder(1, 3);
  builder.add_bernoulli(0, 0, {.probability = 0.5, .reward = 0.25, .terminal = true});
  builder.add(0, 0, {.probability = 0.5, .reward = 1, .terminal = true});
  const Mdp mdp =
      builder.add_bernoulli(0, 1, {.reward = 0}).add_bernoulli(0, 2, {.reward = 1}).build();
  EXPECT_THAT(mdp.outcomes(0, 0),
              ElementsAre(Outcome{0.375, 0, 0, true}, Outcome{0.625, 0, 1, true}));
  EXPECT_THAT(mdp.outcomes(0, 1), ElementsAre(Outcome{1, 0, 0}));
  EXPECT_THAT(mdp.outcomes(0, 2), ElementsAre(Outcome{1, 0, 1}));
}

TEST(MdpBuilder, RefusesABadBernoulliRewardAsItWasGiven) {
  MdpBuilder builder(1, 1, 2);
  builder.name_states(Names({"hall"}));
  EXPECT_THAT([&] { builder.add_bernoulli(0, 0, {.reward = 2}, 1); },
              IsRefused("Bernoulli reward of state hall at step 1", "is 2"));
  EXPECT_THAT([&] { builder.add_bernoulli(0, 0, {1.5, 0, 0.5}); }, IsRefused("is 1.5"));
}

TEST(MdpBuilder, KeepsOutcomesWithOtherNoiseApart) {
  MdpBuilder builder(1, 1);
  builder.add(0, 0, {0.25, 0, 1, false, 2})
      .add(0, 0, {0.5, 0, 1})
      .add(0, 0, {0.25, 0, 1, false, 2});
  EXPECT_THAT(builder.build().outcomes(0, 0),
              ElementsAre(Outcome{0.5, 0, 1}, Outcome{0.5, 0, 1, false, 2}));
  for (const float deviation : {-1.0F, NAN, INFINITY, 3e38F}) {
    EXPECT_THAT([&] { builder.add(0, 0, {.deviation = deviation}); },
                IsRefused("deviation for state 0, action 0"));
  }
}

TEST(MdpBuilder, NoiseOnAnImpossibleOutcomeIsNoNoise) {
  const Mdp mdp = MdpBuilder(1, 1).add(0, 0, {}).add(0, 0, {0, 0, 0, false, 1}).build();
  EXPECT_EQ(mdp.view().deviation, nullptr);
}

TEST(MdpBuilder, KeepsObservationsOfOutcomesAndStartsApart) {
  MdpBuilder builder(1, 1);
  builder.observe(2, Names({"dark", "light"}));
  builder.add(0, 0, {.probability = 0.75, .observation = 1}).add(0, 0, {.probability = 0.25});
  const Mdp mdp = builder.add_start(0, 0.5, 1).add_start(0, 0.5, 0).build();
  EXPECT_EQ(mdp.observation_names()[1], "light");
  EXPECT_THAT(mdp.outcomes(0, 0),
              ElementsAre(Outcome{0.25}, Outcome{.probability = 0.75, .observation = 1}));
  EXPECT_THAT(mdp.start(), ElementsAre(1));
  EXPECT_EQ(mdp.view().start_observation[1], 1U);
}

TEST(MdpBuilder, RefusesObservationsThatWereNotDeclared) {
  EXPECT_THAT([] { MdpBuilder(1, 1).add(0, 0, {.observation = 1}); },
              IsRefused("state 0, action 0", "a model with observations"));
  EXPECT_THAT([] { MdpBuilder(1, 1).observe(2).add_start(0, 1, 2); },
              IsRefused("starting in state 0", "0 to 1"));
  EXPECT_THAT([] { MdpBuilder(1, 1).add(0, 0, {}).observe(2); }, IsRefused("after outcomes"));
  EXPECT_THAT([] { MdpBuilder(1, 1).observe(2, Names({"one"})); },
              IsRefused("1 names", "2 observations"));
}

TEST(Mdp, ChecksItsHorizonAndDiscount) {
  const Mdp mdp = with_row({1});
  EXPECT_EQ(mdp.with_horizon(5).with_discount(0.5).horizon(), 5);
  EXPECT_THAT([&] { return mdp.with_horizon(0); }, IsRefused("horizon is 0"));
  EXPECT_THAT([&] { return mdp.with_discount(1.5); }, IsRefused("discount is 1.5"));
  EXPECT_THAT([&] { return mdp.with_discount(NAN); }, IsRefused("discount is nan"));
}

TEST(Mdp, StepTablesSetTheHorizonAndLimitIt) {
  const Mdp mdp = MdpBuilder(1, 1, 2).add(0, 0, {1, 0, 3}, 0).add(0, 0, {1, 0, 4}, 1).build();
  EXPECT_EQ(mdp.horizon(), 2);
  EXPECT_EQ(mdp.outcomes(0, 0, {.step = 1})[0].reward, 4);
  EXPECT_THAT([&] { return mdp.with_horizon(3); }, IsRefused("at most 2"));
}

}  // namespace
}  // namespace rollcast
