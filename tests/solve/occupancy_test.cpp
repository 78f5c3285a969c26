#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/envs.hpp>
#include <rollcast/occupancy.hpp>
#include <rollcast/simulate.hpp>

#include "solve/models.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast::test {
namespace {

Occupancy occupied(const Mdp& mdp, const Policy& policy = Policy::uniform(),
                   bool per_step = false) {
  return occupancy(kReference, mdp, policy, {.per_step = per_step});
}

/// Within its own bound, which meets the default tolerance.
void expect_visits(const Occupancy& found, const std::vector<double>& expected) {
  ASSERT_EQ(found.visits.size(), expected.size());
  double error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::abs(found.visits[i] - expected[i]);
    EXPECT_EQ(found.visits[i] == 0, expected[i] == 0) << i;
  }
  EXPECT_LE(error, found.error_bound);
  EXPECT_LE(found.error_bound, 1e-9 * std::reduce(expected.begin(), expected.end()));
}

/// State 0 stays or moves on; state 1 ends one time in four; state 2 loops, but is never entered.
Mdp two_rooms() {
  MdpBuilder builder(3, 1);
  builder.add(0, 0, go(0, 0, 0.5)).add(0, 0, go(1, 0, 0.5));
  builder.add(1, 0, go(1, 0, 0.75)).add(1, 0, finish(0, 0.25));
  return builder.add(2, 0, go(2)).build();
}

Mdp ring() { return MdpBuilder(2, 1).add(0, 0, go(1)).add(1, 0, go(0)).build(); }

TEST(Occupancy, CountsTheStepsOfAHorizon) {
  const Mdp mdp = two_rooms().with_horizon(3);
  expect_visits(occupied(mdp), {1.75, 1.125, 0});
  expect_visits(occupied(mdp.with_horizon(1)), {1, 0, 0});
  const Occupancy steps = occupied(mdp.with_discount(0.5), Policy::uniform(), true);
  expect_visits(steps, {1, 0, 0, 0.25, 0.25, 0, 0.0625, 0.15625, 0});
  EXPECT_EQ(steps.of(1, {.step = 2}), 0.15625);
}

TEST(Occupancy, DiscountsLaterSteps) {
  expect_visits(occupied(two_rooms().with_discount(0.5)), {4.0 / 3, 8.0 / 15, 0});
  expect_visits(occupied(two_rooms().with_discount(0)), {1, 0, 0});
}

TEST(Occupancy, CountsUntilTermination) { expect_visits(occupied(two_rooms()), {2, 4, 0}); }

TEST(Occupancy, HandlesAChainThatNeverSettles) {
  for (const double discount : {0.5, 1 - 0x1p-7, 1 - 0x1p-25}) {
    const double laps = 1 / ((1 - discount) * (1 + discount));
    expect_visits(occupied(ring().with_discount(discount)), {laps, discount * laps});
  }
}

TEST(Occupancy, IsAccurateOnASlowRandomWalk) {
  constexpr std::uint32_t kStates = 3000;
  MdpBuilder builder(kStates, 1);
  std::vector<double> expected;
  for (std::uint32_t state = 0; state < kStates; ++state) {
    builder.add(state, 0, go(state > 0 ? state - 1 : 0, 0, 0.5));
    builder.add(state, 0, state + 1 < kStates ? go(state + 1, 0, 0.5) : finish(0, 0.5));
    expected.push_back(2.0 * (kStates - state));
  }
  expect_visits(occupied(builder.build()), expected);
}

TEST(Occupancy, KeepsTheDigitsOfARareState) {
  MdpBuilder builder(2, 1);
  builder.add(0, 0, go(0)).add(0, 0, go(1, 0, 1e-200)).add(1, 0, go(1));
  EXPECT_DOUBLE_EQ(occupied(builder.build().with_horizon(3)).of(1), 3e-200);
}

TEST(Occupancy, FollowsATableForEachStepAndInstance) {
  MdpBuilder builder(2, 2);
  for (const std::uint32_t state : {0, 1}) builder.add(state, 0, go(0)).add(state, 1, go(1));
  const Mdp one = builder.build().with_horizon(3);
  const Mdp both = Mdp::stack(std::vector{one, one});
  const Policy policy = Policy::deterministic(
      both, {1, 1, 0, 0, 0, 0, 0, 0, Policy::kAnyAction, 0, 0, 0}, {.steps = 3, .instances = 2});
  EXPECT_THAT(occupied(both, policy, true).visits,
              testing::ElementsAre(1, 0, 0, 1, 1, 0, 1, 0, 1, 0, 0.5, 0.5));
}

TEST(Occupancy, RefusesWhatItCannotDeliver) {
  EXPECT_THROW((void)occupied(ring()), EndlessEpisode);
  EXPECT_THAT([] { (void)occupied(two_rooms(), Policy::uniform(), true); }, IsRefused("horizon"));
  EXPECT_THAT([] { (void)occupied(two_rooms()).of(3); }, IsRefused("state 3"));
  EXPECT_THAT([] { (void)occupied(two_rooms(), Policy::deterministic(ring(), {0, 0})); },
              IsRefused("2 states"));
  for (const Mdp& mdp : each_objective(two_rooms())) {
    EXPECT_THAT([&] { (void)occupancy(kReference, mdp, Policy::uniform(), {1e-20}); },
                IsRefused("tolerance"));
  }
}

TEST(Occupancy, WeighsTheRewardsIntoThePolicysValue) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    const Mdp base = RandomModel{.starts = 3, .all_available = false, .seed = seed}.build();
    const Policy policy = random_policy(base);
    for (const Mdp& mdp : each_objective(base)) {
      if (std::isinf(expected_length(kReference, mdp, policy).value)) continue;
      const Occupancy found = occupied(mdp, policy);
      double value = 0;
      for (std::uint32_t state = 0; state < mdp.states(); ++state) {
        const std::vector<double> shares = policy.probabilities(mdp, state);
        for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
          for (const Outcome& outcome : mdp.outcomes(state, action)) {
            value += found.of(state) * shares[action] * outcome.probability * outcome.reward;
          }
        }
      }
      const Values exact = evaluate(kReference, mdp, policy, {1e-11});
      EXPECT_NEAR(value, exact.value, 2 * found.error_bound + exact.error_bound) << seed;
    }
  }
}

/// Holds the visits in the first episode of many environments to five standard errors.
void expect_sampled_visits(const Mdp& mdp, const Policy& policy) {
  constexpr std::uint64_t kEnvs = 2000;
  const std::uint64_t steps = mdp.horizon().value_or(400);
  const Occupancy exact = occupied(mdp, policy, mdp.horizon().has_value());
  Simulator simulator(Context::cpu(1), mdp, policy, {.envs = kEnvs, .seed = 5});
  const Trajectories played = simulator.record(steps);
  std::vector<double> sums(exact.visits.size());
  std::vector<double> squares(sums.size());
  for (std::uint64_t env = 0; env < kEnvs; ++env) {
    std::vector<double> visits(sums.size());
    for (std::uint64_t step = 0; step < steps; ++step) {
      const Transition made = played.at(step, env);
      visits[step % exact.steps * mdp.states() + made.state] += std::pow(mdp.discount(), step);
      if (made.terminated || made.truncated) break;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += visits[i] / kEnvs;
      squares[i] += visits[i] * visits[i] / kEnvs;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double variance = std::max(squares[i] - sums[i] * sums[i], 0.0);
    const double rare = exact.visits[i] > 0 ? 5.0 / kEnvs : 0;
    EXPECT_NEAR(sums[i], exact.visits[i], 5 * std::sqrt(variance / kEnvs) + rare) << i;
  }
}

TEST(Occupancy, MatchesSampledVisitsInRandomModels) {
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(seed);
    const RandomModel shape{.widest_row = 30, .starts = 3, .all_available = false, .seed = seed};
    const Mdp mdp = shape.build();
    expect_sampled_visits(mdp, random_policy(mdp));
    expect_sampled_visits(mdp.with_discount(0.8), random_policy(mdp));
    const Mdp stepped = RandomModel{.steps = 4, .starts = 2, .seed = seed}.build();
    expect_sampled_visits(stepped.with_discount(0.9), random_policy(stepped, 4));
  }
}

TEST(Occupancy, MatchesSampledVisitsOfAPolicyThatObserves) {
  const Mdp mdp = RandomModel{.starts = 20, .observations = 3}.build();
  expect_sampled_visits(mdp, random_observing_policy(mdp));
  expect_sampled_visits(mdp.with_discount(0.8), random_observing_policy(mdp));
  expect_sampled_visits(mdp.with_horizon(4), random_observing_policy(mdp.with_horizon(4), 4));
}

}  // namespace
}  // namespace rollcast::test
