// A huge reward in one place must cost the other states no accuracy.

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/solve.hpp>

#include "solve/models.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

constexpr std::array kPenalties{-1e6, -1e9, -1e15, -1e30, -3e38};

/// In state 0, action 1 stays and pays 1. Action 0 falls into a trap, which pays `penalty` a step.
Mdp trap(double penalty, double chance_to_end = 0) {
  MdpBuilder builder(2, 2);
  builder.add(0, 0, go(1)).add(0, 1, go(0, 1, 1 - chance_to_end));
  builder.add(0, 1, finish(1, chance_to_end)).add(1, 0, go(1, penalty, 1 - chance_to_end));
  return builder.add(1, 0, finish(penalty, chance_to_end)).build();
}

void expect_accurate(const Values& values, double expected) {
  EXPECT_NEAR(values.value, expected, values.error_bound + 1e-12 * expected);
  EXPECT_LE(values.error_bound, 1e-9 * expected);
  EXPECT_LE(values.state_error_bound, 1e-9);
}

TEST(HugeRewards, ATrapThatIsAvoidedLeavesTheValueAlone) {
  for (const double penalty : kPenalties) {
    for (const auto& [mdp, expected] : {std::pair{trap(penalty).with_discount(0.99), 100.0},
                                        {trap(penalty).with_discount(0.9999), 1e4},
                                        {trap(penalty).with_horizon(100), 100},
                                        {trap(penalty, 0.01), 100}}) {
      SCOPED_TRACE(testing::Message() << penalty << " at discount " << mdp.discount());
      const Solution solution = solved(mdp);
      expect_accurate(solution, expected);
      EXPECT_EQ(label(solution, 0), 1);
      EXPECT_NEAR(solution.of(1) / penalty, expected, 1e-9 * expected);
      expect_accurate(evaluated(mdp, solution.policy), expected);
    }
  }
}

TEST(HugeRewards, LabelsStillTellCloseActionsApart) {
  for (const double penalty : kPenalties) {
    MdpBuilder builder(4, 3);
    builder.add(0, 0, go(1)).add(0, 1, go(2)).add(0, 2, go(3));
    for (const auto& [state, reward] : {std::pair{1U, penalty}, {2U, 1.0}, {3U, 1 + 1e-7}}) {
      builder.add(state, 0, go(state, reward, 0.9)).add(state, 0, finish(reward, 0.1));
    }
    for (const Mdp& mdp : each_objective(builder.build())) {
      EXPECT_EQ(label(solved(mdp), 0), 2);
      EXPECT_THAT(optimal_actions(mdp, solved(mdp), 0), testing::ElementsAre(2));
    }
  }
}

TEST(HugeRewards, SolvesASlipperyGridWithPits) {
  for (const double penalty : {-1e6, -1e9, -1e15}) {
    std::vector<std::string> map(12, std::string(12, '.'));
    map[0][11] = 'G';
    map[9][2] = map[9][3] = map[11][3] = map[10][5] = map[6][6] = 'H';
    for (const Mdp& mdp : each_objective(slippery_grid(map, 0.1, -1, penalty))) {
      SCOPED_TRACE(testing::Message() << penalty << " at discount " << mdp.discount());
      const Solution solution = solved(mdp);
      EXPECT_LE(solution.state_error_bound, 1e-9);
      EXPECT_NEAR(evaluated(mdp, solution.policy).value / solution.value, 1, 1e-7);
    }
  }
}

TEST(HugeRewards, ThatCancelAreRefusedOnlyIfTheStartDependsOnThem) {
  MdpBuilder builder(4, 1);
  builder.add(0, 0, finish(1)).add(1, 0, go(2, 0, 0.5)).add(1, 0, go(3, 0, 0.5));
  builder.add(2, 0, finish(1e15)).add(3, 0, finish(-1e15));
  for (const Mdp& mdp : each_objective(builder.build())) {
    EXPECT_NEAR(solved(mdp).value, 1, 1e-9);
    EXPECT_GT(solved(mdp).state_error_bound, 1e-9);
  }
  for (const Mdp& mdp : each_objective(builder.add_start(1).build())) {
    EXPECT_THAT([&] { return solved(mdp); }, IsRefused("on a value of 0", "raise the tolerance"));
  }
}

}  // namespace
}  // namespace rollcast::test
