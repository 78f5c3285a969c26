#include <cmath>
#include <cstdint>

#include <gmock/gmock.h>

#include <rollcast/extend.hpp>
#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/own_types.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using test::Pacer;
using test::Walk;

using test::kCpu;

Policy always(const Environment& environment, std::uint32_t action) {
  return Policy::deterministic(environment.tables(),
                               std::vector(environment.tables().states(), action));
}

TEST(Extend, TheFinalRewardComesAtTerminationAndAtTheHorizon) {
  const Environment walk = extend::environment(Walk{});
  const Estimate right = estimate(kCpu, walk, always(walk, 1), {.episodes = 10});
  EXPECT_EQ(right.mean_return, 4 - 4 * 0.25);
  EXPECT_EQ(right.mean_length, 4);
  const Environment cut = walk.with_horizon(2).with_discount(0.5);
  EXPECT_EQ(estimate(kCpu, cut, always(walk, 1), {.episodes = 10}).mean_return,
            -0.25 + 0.5 * (2 - 0.25));
  EXPECT_EQ(estimate(kCpu, extend::fuse(Walk{}, Pacer{}), {.episodes = 10}).mean_return,
            2 - 12 * 0.25);
}

TEST(Extend, ARecordHasTheCellsAndTheStates) {
  const Environment walk = extend::environment(Walk{.edge = 1});
  const Trajectories record = Simulator(kCpu, walk, always(walk, 1), {.envs = 3}).record(3);
  EXPECT_EQ(
      record.at(1, 2),
      (Transition{.state = 1, .action = 1, .reward = 1.75, .next_state = 1, .terminated = true}));
  EXPECT_EQ(record.state_at<Walk::State>(1, 2).x, 1);
  EXPECT_EQ(record.next_state_at<Walk::State>(1, 2).x, 2);
  EXPECT_EQ(record.state_at<Walk::State>(2, 2).x, 0);
  EXPECT_THAT([&] { return record.state_at<float>(0, 0); }, IsRefused("4 bytes", "16"));
}

TEST(Extend, APolicyWithMemoryPlaysATable) {
  const Estimate sampled =
      estimate(kCpu, extend::fuse(tiger(), test::Listener{}), {.episodes = 4000});
  EXPECT_NEAR(sampled.mean_return, 19.3714, 4 * sampled.standard_error);
  EXPECT_LT(sampled.standard_error, 0.6);
}

TEST(Extend, DrawsHaveTheirDistributions) {
  constexpr int kDraws = 40'000;
  const auto key = core::PhiloxKey::from_seed(1);
  extend::Random random(key, {}, core::Purpose::kOutcome);
  double uniform = 0;
  double squares = 0;
  double heads = 0;
  double die = 0;
  for (int i = 0; i < kDraws; ++i) {
    uniform += random.uniform(2, 4) / kDraws;
    squares += std::pow(random.normal(), 2) / kDraws;
    heads += random.chance(0.2) ? 1.0 / kDraws : 0;
    die += static_cast<double>(random.below(6)) / kDraws;
  }
  EXPECT_NEAR(uniform, 3, 0.012);
  EXPECT_NEAR(squares, 1, 0.03);
  EXPECT_NEAR(heads, 0.2, 0.008);
  EXPECT_NEAR(die, 2.5, 0.035);
}

TEST(Extend, SinesAndCosinesAreRightToRounding) {
  for (int i = -5000; i <= 5000; ++i) {
    const double x = 8e-6 * i * i * i;
    ASSERT_NEAR(extend::sin_of(x), std::sin(x), 4e-16) << x;
    ASSERT_NEAR(extend::cos_of(x), std::cos(x), 4e-16) << x;
  }
}

TEST(Extend, APolicyOfYourOwnTeachesATable) {
  // Without memory that matters, it heads for the middle: left from cell 1, and right from cell 0.
  const Fused expert = extend::fuse(Walk{.wind = 0.5}, Pacer{.turn = 0});
  const DaggerResult taught = dagger(
      kCpu, expert, {.rounds = 2, .envs = 64, .keep_trajectories = true, .test_episodes = 2000});
  EXPECT_EQ(taught.policy.probabilities(expert.tables(), 0), (std::vector{0.0, 1.0}));
  EXPECT_EQ(taught.policy.probabilities(expert.tables(), 1), (std::vector{1.0, 0.0}));
  EXPECT_NEAR(taught.value, taught.expert_value, 0.05);
  EXPECT_EQ(taught.queries, taught.labels);
  std::size_t mistakes = 0;
  for (const Demonstration& step : taught.data.trajectories) {
    EXPECT_EQ(step.label, 1 - step.state);
    mistakes += step.action != step.label ? 1 : 0;
  }
  EXPECT_GT(mistakes, 100);
  EXPECT_EQ(clone(kCpu, expert, {.episodes = 64, .test_episodes = 8}).policy, taught.policy);
}

using ExtendFiles = test::Files;

TEST_F(ExtendFiles, ASavedRunIsNotResumedInOtherCode) {
  const DaggerOptions options{
      .rounds = 1, .envs = 4, .test_episodes = 4, .checkpoint = path("run.npz")};
  const auto running = [&](double wind) {
    return [&options, wind] {
      return dagger(kCpu, extend::fuse(Walk{wind}, Pacer{}), options).resumed_rounds;
    };
  };
  EXPECT_EQ(running(0.5)(), 0);
  EXPECT_EQ(running(0.5)(), 1);
  EXPECT_THAT(running(0.4), IsRefused("another model"));
}

struct Misnumbered : Walk {
  static int cell(const State& state) { return static_cast<int>(state.x); }
};

struct Unbounded : Walk {
  static double final_reward(const State& /*state*/) { return 1e300; }
};

TEST(Extend, ATerminalStateNeedsNoCell) {
  const Environment walk = extend::environment(Misnumbered{{.edge = 1}});
  EXPECT_EQ(Simulator(kCpu, walk, always(walk, 1), {}).record(2).at(1, 0).next_state, 1);
}

TEST(Extend, RefusesWhatWouldReadPastATableOrNeverEnd) {
  const Environment walk = extend::environment(Misnumbered{});
  EXPECT_THAT([&] { return estimate(kCpu, walk, always(walk, 0)); },
              IsRefused("cell() returned -1; expected 0 to 1"));
  EXPECT_THAT(
      [&] {
        return rollout(kCpu, extend::environment(Unbounded{}), Policy::uniform(), {.steps = 12});
      },
      IsRefused("a reward is inf"));
  EXPECT_THAT([&] { return walk.with_horizon({}); }, IsRefused("expected a horizon"));
  EXPECT_THAT([&] { return estimate(kCpu, walk, always(mountaincar(), 0)); },
              IsRefused("4096 states"));
  const Fused endless = extend::fuse(tiger().with_discount(1), test::Listener{});
  EXPECT_THAT([&] { return estimate(kCpu, endless); }, IsRefused("may never end"));
  const Fused stuck = extend::fuse(MdpBuilder(1, 3).add(0, 1, {}).build(), test::Listener{});
  EXPECT_THAT([&] { return rollout(kCpu, stuck, {}); },
              IsRefused("action 0 where it is unavailable"));
}

}  // namespace
}  // namespace rollcast
