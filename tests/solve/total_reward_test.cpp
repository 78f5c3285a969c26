#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include <rollcast/solve.hpp>

#include "../../src/solve/rough_length.hpp"
#include "solve/models.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

auto solving(const MdpBuilder& builder) {
  return [mdp = builder.build()] { return solved(mdp); };
}

std::vector<std::string> open_map(std::size_t side) {
  std::vector<std::string> map(side, std::string(side, '.'));
  map.back().back() = 'G';
  return map;
}

TEST(TotalReward, LeavesALoopThatCosts) {
  expect_optimum(MdpBuilder(1, 2).add(0, 0, go(0, -1)).add(0, 1, finish(-1)).build(), -1);
}

TEST(TotalReward, RefusesALoopThatPays) {
  EXPECT_THAT(solving(MdpBuilder(1, 2).add(0, 0, go(0, 1)).add(0, 1, finish(-1))),
              IsRefused("the value is unbounded", "state 0"));
}

TEST(TotalReward, FindsAPayingLoopAmongStatesThatCannotEnd) {
  MdpBuilder builder(3, 2);
  builder.add(0, 0, finish(1)).add(0, 1, go(1)).add(1, 0, go(2, -1)).add(2, 0, go(1, 2));
  EXPECT_THAT(solving(builder), IsRefused("the value is unbounded:", "state 2"));
}

TEST(TotalReward, RefusesALoopWhoseRewardsCancel) {
  MdpBuilder builder(2, 2);
  builder.add(0, 0, go(1, 1)).add(1, 0, go(0, -1));
  EXPECT_THAT(solving(builder), IsRefused("undefined", "cancel"));
  EXPECT_THAT(solving(builder.add(0, 1, finish(-5))), IsRefused("undefined", "cancel"));
}

TEST(TotalReward, AStateThatLosesForEverIsWorthMinusInfinity) {
  MdpBuilder builder(2, 2);
  builder.add(0, 0, finish(9, 0.5)).add(0, 0, go(1, 0, 0.5)).add(1, 0, go(1, -1));
  EXPECT_THAT(solving(builder), IsRefused("unbounded below", "state 0"));
  const Mdp mdp = builder.add(0, 1, finish(-3)).build();
  expect_optimum(mdp, -3);
  EXPECT_EQ(solved(mdp).of(1), -std::numeric_limits<double>::infinity());
  EXPECT_THAT(optimal_actions(mdp, solved(mdp), 1), testing::ElementsAre(0));
}

TEST(TotalReward, StaysInAFreeLoopOnlyIfEndingIsWorse) {
  const auto with_ending = [](double reward) {
    MdpBuilder builder(4, 2);
    builder.add(0, 0, go(1)).add(1, 0, go(1)).add(0, 1, go(2)).add(2, 0, go(3));
    return solved(builder.add(3, 0, finish(reward)).build());
  };
  EXPECT_EQ(with_ending(-1).value, 0);
  EXPECT_EQ(label(with_ending(-1), 0), 0);
  EXPECT_EQ(label(with_ending(0), 0), 1);
}

TEST(TotalReward, FrozenLakesPolicyEarnsItsValue) { expect_optimum(frozen_lake(), 1); }

TEST(TotalReward, SmallLossesDoNotAddUp) {
  constexpr std::uint32_t kLength = 100;
  MdpBuilder builder(kLength + 1, 2);
  for (std::uint32_t state = 0; state < kLength; ++state) {
    builder.add(state, 0, go(state + 1, -5e-10)).add(state, 1, go(state + 1));
  }
  expect_optimum(builder.end_in(kLength).build(), 0);
}

TEST(TotalReward, KeepsATinyChanceOfLeaving) {
  MdpBuilder builder(1, 2);
  builder.add(0, 0, finish(0.5)).add(0, 1, go(0)).add(0, 1, finish(1, 1e-20));
  expect_optimum(builder.build(), 1);
}

TEST(TotalReward, CarriesAFarRewardDownALongChain) {
  constexpr std::uint32_t kLength = 100000;
  MdpBuilder builder(kLength + 1, 3);
  for (std::uint32_t state = 0; state < kLength; ++state) {
    builder.add(state, 0, go(state)).add(state, 1, finish()).add(state, 2, go(state + 1, -1));
  }
  expect_optimum(builder.add(kLength, 0, finish(kLength + 7)).build(), 7);
}

TEST(TotalReward, IsAccurateOnASlowRandomWalk) {
  constexpr std::uint32_t kHalf = 10000;
  MdpBuilder builder(2 * kHalf + 1, 1);
  for (std::uint32_t state = 1; state < 2 * kHalf; ++state) {
    builder.add(state, 0, go(state - 1, 1, 0.5)).add(state, 0, go(state + 1, 1, 0.5));
  }
  expect_optimum(builder.end_in(0).end_in(2 * kHalf).add_start(kHalf).build(), 1e8);
}

TEST(TotalReward, AvoidsALikelyStepThatRisksStartingOver) {
  constexpr std::uint32_t kLength = 300;
  MdpBuilder builder(kLength + 1, 2);
  for (std::uint32_t state = 0; state < kLength; ++state) {
    builder.add(state, 0, go(state + 1, -1, 0.6)).add(state, 0, go(0, -1, 0.4));
    builder.add(state, 1, go(state + 1, -1, 0.5));
    builder.add(state, 1, go(std::max(state, 1U) - 1, -1, 0.5));
  }
  const Mdp mdp = builder.end_in(kLength).build();
  EXPECT_GT(solved(mdp).value, -1.0 * kLength * (kLength + 1));
}

TEST(TotalReward, SolvesNoisyGrids) {
  expect_optimum(slippery_grid(open_map(40), 0.1), 1);
  const Mdp costly = slippery_grid(open_map(40), 0.1, -1);
  EXPECT_NEAR(evaluated(costly, solved(costly).policy).value, solved(costly).value, 1e-6);
}

TEST(TotalReward, SolvesAPlateauBelowTheBestReward) {
  // A noisy walk, which action 0 can prolong for some 9^200 steps, ends in a coin toss.
  constexpr std::uint32_t kLength = 200;
  MdpBuilder builder(kLength + 2, 2);
  for (std::uint32_t state = 0; state < kLength; ++state) {
    const std::uint32_t back = std::max(state, 1U) - 1;
    builder.add(state, 0, go(back, 0, 0.9)).add(state, 0, go(state + 1, 0, 0.1));
    builder.add(state, 1, go(back, 0, 0.1)).add(state, 1, go(state + 1, 0, 0.9));
  }
  builder.add(kLength, 0, finish(0, 0.7)).add(kLength, 0, go(kLength + 1, 0, 0.3));
  expect_optimum(builder.add(kLength + 1, 0, finish(1)).build(), 0.3);
}

TEST(TotalReward, SolvesRandomLakes) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<std::string> map = open_map(24);
    for (std::uint32_t hole = 0; hole < 10 * (seed + 1); ++hole) {
      const std::size_t cell = 1 + random() % (24 * 24 - 2);
      map[cell / 24][cell % 24] = 'H';
    }
    const Mdp mdp = slippery_grid(map, 1.0 / 3);
    const Solution solution = solved(mdp);
    EXPECT_NEAR(evaluated(mdp, solution.policy).value, solution.value, 2e-9);
  }
}

TEST(Evaluate, RefusesOnlyEndlessEpisodesThatCanStart) {
  const Mdp mdp = MdpBuilder(2, 2).add(0, 0, finish(2)).add(0, 1, go(1)).add(1, 0, go(1)).build();
  const auto is_endless = testing::ThrowsMessage<EndlessEpisode>(testing::HasSubstr("state 0"));
  EXPECT_THAT([&] { return evaluated(mdp); }, is_endless);
  EXPECT_THAT([&] { return exact::rough_length(mdp, Policy::uniform()); }, is_endless);

  const Policy ending = Policy::deterministic(mdp, {0, 0});
  EXPECT_NEAR(exact::rough_length(mdp, ending), 1, 1e-9);
  EXPECT_EQ(evaluated(mdp, ending).value, 2);
  EXPECT_TRUE(std::isnan(evaluated(mdp, ending).of(1)));
}

}  // namespace
}  // namespace rollcast::test
