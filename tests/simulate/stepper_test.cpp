#include <cmath>
#include <map>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/chi_squared.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::follows;
using test::IsRefused;
using test::RandomModel;
using Words = std::vector<std::uint32_t>;

TEST(Stepper, EachResetDrawsANewStart) {
  const Mdp mdp = RandomModel{.starts = 7}.build();
  Stepper stepper(Context::cpu(), mdp);
  constexpr int kResets = 5000;
  std::map<std::uint32_t, double> seen;
  std::map<std::uint32_t, double> expected;
  for (int i = 0; i < kResets; ++i) ++seen[stepper.reset().state.span()[0]];
  for (std::uint32_t state = 0; state < mdp.states(); ++state) {
    if (mdp.start()[state] > 0) expected[state] = kResets * mdp.start()[state];
  }
  EXPECT_TRUE(follows(seen, expected));
}

TEST(Stepper, AGeneratedInstanceOutlastsAHundredResets) {
  // Deep Sea is deterministic, and each instance has its own mapping of actions to moves.
  constexpr std::uint32_t kInstances = 20;
  Stepper stepper(Context::cpu(), deepsea({}, {kInstances}).make_all(Context::cpu()), {kInstances});
  const auto dive = [&] {
    stepper.reset();
    for (int step = 0; step < 8; ++step) stepper.step(std::vector<std::uint32_t>(kInstances));
    return stepper.save().state;
  };
  const std::vector<std::uint32_t> first = dive();
  EXPECT_NE(std::ranges::min(first), std::ranges::max(first));
  for (int resets = 0; resets < 100; ++resets) ASSERT_EQ(dive(), first);
}

TEST(Stepper, ThreadsChangeNothing) {
  constexpr std::uint64_t kEnvs = 20'003;
  Stepper alone(Context::reference(), frozenlake(), {kEnvs});
  Stepper shared(Context::cpu(3), frozenlake(), {kEnvs});
  Words actions(kEnvs, 2);
  for (int step = 0; step < 9; ++step) {
    alone.step(actions);
    shared.step(actions);
  }
  EXPECT_EQ(shared.save(), alone.save());
  actions[19'000] = 4;
  EXPECT_THAT([&] { shared.step(actions); }, IsRefused("environment 19000"));
}

TEST(Stepper, RefusesWhatDoesNotFit) {
  Stepper stepper(Context::cpu(), frozenlake(), {2});
  const Words actions(2);
  EXPECT_THAT([&] { stepper.step(Words(3)); }, IsRefused("actions has length 3; expected 2"));
  EXPECT_THAT([&] { stepper.step(View<std::uint32_t>::on_device(actions.data(), 2)); },
              IsRefused("on the GPU"));
  const auto restore = [&](const Words& state, const Words& age) {
    return [=, &stepper] { stepper.restore({.state = state, .age = age, .resets = {0, 0}}); };
  };
  EXPECT_THAT(restore({0}, {0}), IsRefused("does not fit"));
  EXPECT_THAT(restore({0, 16}, {0, 0}), IsRefused("state 16"));
  EXPECT_THAT(restore({0, 0}, {0, 100}), IsRefused("age 100"));
}

TEST(Sampler, DrawsEachRowsOwnDistribution) {
  const Mdp mdp =
      test::random_batch({.states = 5, .steps = 2, .widest_row = 30, .observations = 3}, 2);
  constexpr std::uint32_t kRows = 2 * 2 * 5 * 3;
  constexpr std::uint32_t kEach = 2000;
  Words instance;
  Words step;
  Words state;
  Words action;
  for (std::uint32_t i = 0; i < kRows * kEach / 2; ++i) {
    instance.push_back(i / 30 % 2);
    step.push_back(i / 15 % 2);
    state.push_back(i / 3 % 5);
    action.push_back(i % 3);
  }
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, float, bool>;
  std::map<Key, double> seen;
  Sampler sampler(Context::cpu(), mdp);
  for (int call = 0; call < 2; ++call) {
    const Outcomes drawn = sampler.draw({instance, state, action, step});
    for (std::uint32_t i = 0; i < state.size(); ++i) {
      ++seen[{i % kRows, drawn.next_state.span()[i], drawn.next_observation.span()[i],
              drawn.reward.span()[i], drawn.terminated.span()[i] == 1}];
    }
  }
  std::map<Key, double> expected;
  for (std::uint32_t row = 0; row < kRows; ++row) {
    for (const Outcome& o : mdp.outcomes(state[row], action[row], {step[row], instance[row]})) {
      expected[{row, o.next_state, o.observation, static_cast<float>(o.reward), o.terminal}] +=
          kEach * o.probability;
    }
  }
  EXPECT_TRUE(follows(seen, expected));
}

TEST(Sampler, AddsNoiseThatDoesNotDependOnTheOutcome) {
  const Mdp mdp =
      MdpBuilder(2, 1).add(0, 0, {0.5, 0, 1, false, 2}).add(0, 0, {0.5, 1, 1, true, 2}).build();
  const Words zeros(100'000);
  const Outcomes drawn = Sampler(Context::cpu(), mdp).draw({.state = zeros, .action = zeros});
  std::map<std::pair<std::uint32_t, int>, double> seen;
  std::map<std::pair<std::uint32_t, int>, double> expected;
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    const double quantile = std::erfc((1 - drawn.reward.span()[i]) / std::sqrt(8.0)) / 2;
    ++seen[{drawn.next_state.span()[i], static_cast<int>(20 * quantile)}];
  }
  for (int i = 0; i < 40; ++i) expected[{i / 20, i % 20}] = 2500;
  EXPECT_TRUE(follows(seen, expected));
}

TEST(Sampler, NeedsEveryListThatTheModelHas) {
  Sampler sampler(Context::cpu(), test::random_batch({}, 2));
  const Words two(2);
  EXPECT_THAT([&] { return sampler.draw({.state = two, .action = two}); },
              IsRefused("instances has length 0"));
  EXPECT_THAT([&] { return sampler.draw({two, two, Words(1)}); },
              IsRefused("actions has length 1"));
  EXPECT_EQ(sampler.draw({}).reward.size(), 0);
}

}  // namespace
}  // namespace rollcast
