#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include <rollcast/solve.hpp>

#include "solve/models.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

Mdp self_loop(double reward) { return MdpBuilder(1, 1).add(0, 0, go(0, reward)).build(); }

TEST(Solve, ZeroRewardsAreWorthZero) {
  for (const Mdp& mdp : each_objective(self_loop(0))) EXPECT_EQ(solved(mdp).value, 0);
}

TEST(Solve, SumsDiscountedRewards) {
  expect_optimum(self_loop(1).with_discount(0), 1);
  expect_optimum(self_loop(1).with_discount(0.9), 10);
  expect_optimum(self_loop(1).with_discount(0.9).with_horizon(5), 4.0951);
}

TEST(Solve, IgnoresTheRowsOfATerminalState) {
  const Mdp mdp = MdpBuilder(2, 1).add(0, 0, go(1, 1)).add(1, 0, go(1, 5)).end_in(1).build();
  for (const Mdp& variant : each_objective(mdp)) {
    expect_optimum(variant, 1);
    EXPECT_EQ(solved(variant).of(1), 0);
  }
}

TEST(Solve, NeverPrefersAnUnavailableAction) {
  for (const Mdp& mdp : each_objective(MdpBuilder(1, 2).add(0, 1, finish(-1)).build())) {
    expect_optimum(mdp, -1);
    EXPECT_THAT(action_values(mdp, solved(mdp), 0),
                ElementsAre(-std::numeric_limits<double>::infinity(), -1));
  }
}

TEST(Solve, LabelsTheLowestOfTiedActions) {
  MdpBuilder builder(1, 4);
  builder.add(0, 0, finish(0.3 - 1e-8)).add(0, 1, finish(0.3 - 1e-10));
  builder.add(0, 2, finish(0.3)).add(0, 3, finish(0.1 + 0.2));
  for (const Mdp& mdp : each_objective(builder.build())) {
    const Solution solution = solved(mdp);
    EXPECT_EQ(label(solution, 0), 1);
    EXPECT_THAT(optimal_actions(mdp, solution, 0), ElementsAre(1, 2, 3));
  }
}

/// State 0 may end for 1, or move on to state 1, whose only action ends for `prize`.
Mdp one_now_or(double prize) {
  return MdpBuilder(2, 2).add(0, 0, finish(1)).add(0, 1, go(1)).add(1, 1, finish(prize)).build();
}

TEST(Solve, TabulatesQAndTheOptimalActionsOfEachInstanceAndStep) {
  constexpr double kNo = -std::numeric_limits<double>::infinity();
  const Context context = Context::reference();
  const Mdp mdp =
      Mdp::stack(std::vector{one_now_or(2), one_now_or(6)}).with_horizon(2).with_discount(0.5);
  const Solution best = solved(mdp);
  EXPECT_THAT(q_values(context, mdp, best),
              ElementsAre(1, 1, kNo, 2, 1, 0, kNo, 2, 1, 3, kNo, 6, 1, 0, kNo, 6));
  EXPECT_THAT(optimal_action_mask(context, mdp, best),
              ElementsAre(1, 1, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1));
}

TEST(Suboptimality, IsTheGapToTheOptimumInEachInstance) {
  for (const Mdp& mdp : each_objective(Mdp::stack(std::vector{one_now_or(0), one_now_or(10)}))) {
    const Suboptimality gap = suboptimality(Context::reference(), mdp, Policy::uniform());
    const double second = (10 * mdp.discount() - 1) / 2;
    EXPECT_THAT(gap.instance_values, ElementsAre(testing::DoubleNear(0.5, gap.error_bound),
                                                 testing::DoubleNear(second, gap.error_bound)));
    EXPECT_NEAR(gap.value, (0.5 + second) / 2, gap.error_bound);
    EXPECT_LT(gap.error_bound, 2e-8);
  }
}

TEST(Solve, WeighsTheStartStates) {
  MdpBuilder builder(2, 1);
  builder.add(0, 0, finish(0)).add(1, 0, finish(4)).add_start(0, 0.25).add_start(1, 0.75);
  for (const Mdp& mdp : each_objective(builder.build())) expect_optimum(mdp, 3);
}

TEST(Solve, AHugePenaltyThatIsAvoidedCostsNoAccuracy) {
  const Mdp mdp = MdpBuilder(1, 2).add(0, 0, finish(-1e30)).add(0, 1, finish(1)).build();
  for (const Mdp& variant : each_objective(mdp)) expect_optimum(variant, 1);
}

TEST(Solve, IsNotFooledByValuesThatChangeSlowly) {
  // Each sweep adds under 1e-9 to the loop's value, which ends up worth more than leaving.
  MdpBuilder builder(2, 2);
  builder.add(0, 0, finish(1e-4)).add(0, 1, go(1, 5e-10)).add(1, 0, go(0, 5e-10));
  const double discount = 0.999999;
  const Solution solution = solved(builder.build().with_discount(discount));
  EXPECT_NEAR(solution.value, 5e-10 / (1 - discount), solution.error_bound);
}

TEST(Solve, HandlesADiscountNearOne) {
  const Mdp cycle = MdpBuilder(2, 1).add(0, 0, go(1, 1)).add(1, 0, go(0)).build();
  for (const double discount : {0.999, 0.999999, 1 - 1e-9}) {
    expect_optimum(cycle.with_discount(discount), 1 / ((1 - discount) * (1 + discount)));
  }
}

TEST(Solve, RefusesWhatItCannotDeliver) {
  const auto solve_to = [](const Mdp& mdp, double tolerance) {
    return [=] { return solve(Context::reference(), mdp, {.tolerance = tolerance}); };
  };
  for (const Mdp& mdp : each_objective(frozen_lake())) {
    EXPECT_THAT(solve_to(mdp, 1e-18), IsRefused("error bound reached", "raise the tolerance"));
  }
  EXPECT_THAT(solve_to(frozen_lake(), 0), IsRefused("tolerance is 0"));
  EXPECT_THAT(solve_to(frozen_lake(), std::nan("")), IsRefused("tolerance is nan"));
  EXPECT_THAT(solve_to(frozen_lake().with_horizon(4000000000), 1e-9),
              IsRefused("1 x 4000000000 x 64", "268435456"));
}

TEST(Evaluate, UsesTheFirstStepsOfALongerPolicy) {
  const Mdp mdp = MdpBuilder(1, 2).add(0, 0, go(0, 1)).add(0, 1, go(0, 10)).build();
  const Policy policy = Policy::deterministic(mdp.with_horizon(3), {0, 1, 1}, {.steps = 3});
  EXPECT_EQ(evaluated(mdp.with_horizon(2), policy).value, 11);
  EXPECT_THAT([&] { return evaluated(mdp.with_horizon(4), policy); }, IsRefused("3 steps"));
}

TEST(Values, RefuseAPlaceOrAModelThatIsNotTheirs) {
  const Mdp mdp = self_loop(1).with_horizon(3);
  const Values values = evaluated(mdp);
  EXPECT_EQ(values.of(0, {.step = 2, .instance = 7}), 1);
  EXPECT_THAT(action_values(mdp, values, 0, {.step = 2}), ElementsAre(1));
  EXPECT_THAT([&] { return values.of(1); }, IsRefused("state 1"));
  EXPECT_THAT([&] { return values.of(0, {.step = 3}); }, IsRefused("step 3"));
  EXPECT_THAT([&] { return action_values(mdp.with_horizon(4), values, 0); },
              IsRefused("1 x 3 x 1", "1 x 4 x 1"));
}

TEST(Solve, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const Mdp& mdp : each_objective(random_model(1, {.states = 8000, .loops_pay = false}))) {
    const Solution alone = solve(Context::cpu(1), mdp);
    const Solution shared = solve(Context::cpu(3), mdp);
    EXPECT_EQ(alone.state_values, shared.state_values);
    EXPECT_EQ(alone.error_bound, shared.error_bound);
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      ASSERT_EQ(label(alone, state), label(shared, state));
    }
    if (mdp.discount() == 1 && !mdp.horizon()) continue;
    EXPECT_EQ(evaluate(Context::cpu(3), mdp, Policy::uniform()).state_values,
              evaluated(mdp).state_values);
  }
}

TEST(Solve, GivesAnInstanceTheSameBitsAloneAndInABatch) {
  const RandomShape shape{.states = 12, .ends_one_in = 2, .loops_pay = false};
  const std::vector<Mdp> models{random_model(1, shape), random_model(2, shape),
                                random_model(3, shape)};
  const std::vector<Mdp> batches = each_objective(Mdp::stack(models));
  for (std::size_t objective = 0; objective < batches.size(); ++objective) {
    const Solution together = solve(Context::cpu(2), batches[objective]);
    const Values earned = evaluate(Context::cpu(2), batches[objective], together.policy);
    double sum = 0;
    for (std::uint32_t instance = 0; instance < models.size(); ++instance) {
      const Mdp mdp = each_objective(models[instance])[objective];
      const Solution alone = solved(mdp);
      sum += alone.value;
      EXPECT_EQ(earned.instance_values[instance], evaluated(mdp, alone.policy).value);
      for (std::uint32_t state = 0; state < shape.states; ++state) {
        EXPECT_EQ(together.of(state, {.instance = instance}), alone.of(state));
        EXPECT_EQ(label(together, state, {.instance = instance}), label(alone, state));
      }
    }
    EXPECT_NEAR(together.value, sum / 3, 1e-14);
  }
}

}  // namespace
}  // namespace rollcast::test
