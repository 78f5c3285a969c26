#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include <rollcast/solve.hpp>

#include "../../src/solve/rough_length.hpp"
#include "solve/models.hpp"

namespace rollcast::test {
namespace {

Values length_of(const Mdp& mdp, const Policy& policy = Policy::uniform()) {
  return expected_length(Context::cpu(), mdp, policy);
}

/// Wanders among `states` at random, and ends with the same `chance` at each step.
Mdp wanderer(std::uint32_t states, double chance) {
  std::mt19937 random(states);
  MdpBuilder builder(states, 1);
  for (std::uint32_t state = 0; state < states; ++state) {
    builder.add(state, 0, finish(5, chance));
    for (int i = 0; i < 4; ++i) {
      builder.add(state, 0, go(static_cast<std::uint32_t>(random() % states), 7, (1 - chance) / 4));
    }
  }
  return builder.build();
}

TEST(ExpectedLength, IsCutByAHorizonAndNotByADiscount) {
  const Mdp mdp = wanderer(5, 0.25);
  EXPECT_NEAR(length_of(mdp).value, 4, 1e-12);
  EXPECT_NEAR(length_of(mdp.with_discount(0.5)).value, 4, 1e-12);
  EXPECT_NEAR(length_of(mdp.with_discount(0.5).with_horizon(2)).value, 1.75, 1e-12);
}

TEST(ExpectedLength, IsInfiniteWhereTheEpisodeMayNeverEnd) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::vector<Mdp> models{wanderer(3, 0.5), wanderer(3, 0)};
  const Values lengths = length_of(Mdp::stack(models));
  EXPECT_THAT(lengths.instance_values,
              testing::ElementsAre(testing::DoubleNear(2, 1e-12), kInfinity));
  EXPECT_EQ(lengths.value, kInfinity);
  EXPECT_THROW((void)exact::rough_length(models[1], Policy::uniform()), EndlessEpisode);
}

TEST(ExpectedLength, IsZeroFromAStateWithNoAction) {
  const Mdp mdp = MdpBuilder(2, 1).add(0, 0, go(1)).end_in(1).build();
  for (const Mdp& variant : each_objective(mdp)) {
    EXPECT_EQ(length_of(variant).of(0), 1);
    EXPECT_EQ(length_of(variant).of(1), 0);
  }
}

TEST(ExpectedLength, CountsAVeryRareEnding) {
  for (const std::uint32_t states : {1, 2, 30}) {
    EXPECT_NEAR(length_of(wanderer(states, 1e-12)).value, 1e12, 1e3) << states;
  }
}

TEST(RoughLength, IsALittleBelowTheExactOne) {
  for (const std::uint32_t states : {1, 2, 30, 5000}) {
    for (const double chance : {0.5, 1e-2, 1e-4, 1e-12, 1e-40}) {
      const double share =
          exact::rough_length(wanderer(states, chance), Policy::uniform()) * chance;
      EXPECT_LE(share, 1 + 1e-9) << states << " states, " << chance;
      EXPECT_GE(share, chance < 1e-12 ? 0.4 : 0.95) << states << " states, " << chance;
    }
  }
  const double lake = length_of(frozen_lake()).value;
  EXPECT_NEAR(exact::rough_length(frozen_lake(), Policy::uniform()), 0.98 * lake, 0.02 * lake);
}

}  // namespace
}  // namespace rollcast::test
