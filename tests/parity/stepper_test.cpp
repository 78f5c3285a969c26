#include <cmath>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "parity/back_ends.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using test::RandomModel;
using test::self_loop;
using testing::Each;
using testing::ElementsAre;
using Words = std::vector<std::uint32_t>;

constexpr std::uint64_t kEnvs = 93;  // A SIMD group of each width, and a tail.

template <class T>
std::vector<T> listed(const Buffer<T>& buffer) {
  const Buffer<T> copy = buffer.to_host();
  return {copy.span().begin(), copy.span().end()};
}

Step take(Stepper& stepper, const Words& actions) {
  stepper.step(actions);
  return stepper.to_host();
}

/// States 0, 1, 2 and so on, each step paying 1.
Mdp chain() {
  MdpBuilder builder(9, 1);
  for (std::uint32_t state = 0; state < 9; ++state) builder.add(state, 0, {1, (state + 1) % 9, 1});
  return builder.build();
}

/// Between them these take every branch of a step.
std::vector<Mdp> models() {
  return {frozenlake().with_horizon(7),
          RandomModel{.steps = 5, .widest_row = 150, .starts = 6, .all_available = false}.build(),
          RandomModel{.starts = 2, .observations = 5, .noisy = true}.build().with_horizon(4),
          test::random_batch({.starts = 3, .all_available = false}, 3).with_horizon(6)};
}

/// A table for each step, so that a rollout draws the action and its outcome apart.
Policy guesses(const Mdp& mdp) {
  const std::uint32_t steps = mdp.horizon().value_or(1);
  return Policy::deterministic(mdp, Words(std::size_t{steps} * mdp.states(), Policy::kAnyAction),
                               {steps});
}

Words actions_at(const Trajectories& record, std::uint64_t step) {
  Words actions(record.envs);
  for (std::uint64_t env = 0; env < record.envs; ++env) actions[env] = record.at(step, env).action;
  return actions;
}

ROLLCAST_ON_EVERY_BACK_END(Stepping);

TEST_P(Stepping, ReplaysTheActionsOfARolloutToItsTransitions) {
  for (const Mdp& mdp : models()) {
    const Trajectories record =
        Simulator(Context::reference(), mdp, guesses(mdp), {kEnvs, 7, 3}).record(14);
    Stepper stepper(context(), mdp, {kEnvs, 7, 3});
    Step before = stepper.to_host();
    for (std::uint64_t step = 0; step < record.steps; ++step) {
      const Words actions = actions_at(record, step);
      Step after = take(stepper, actions);
      for (std::uint64_t env = 0; env < kEnvs; ++env) {
        const auto own = [&](const auto& array) {
          return array.size() > 0 ? array.span()[env] : 0;
        };
        const Transition seen{own(before.state),          actions[env],
                              own(after.reward),          own(after.next_state),
                              own(after.terminated) == 1, own(after.truncated) == 1,
                              own(before.observation),    own(after.next_observation)};
        ASSERT_EQ(seen, record.at(step, env)) << "step " << step << ", environment " << env;
      }
      before = std::move(after);
    }
  }
}

TEST_P(Stepping, NarrowsWideIndicesAndCopiesBuffersInPlace) {
  const std::vector<std::int64_t> wide{3, -1, (std::int64_t{1} << 32) + 1, 0};
  const Buffer<std::int64_t> there(context(), wide);
  for (const View<std::int64_t> given : {View<std::int64_t>(wide), View(there)}) {
    Buffer<std::uint32_t> staging;
    EXPECT_EQ(narrow(context(), given, staging).size(), 4);
    Buffer<std::uint32_t> copy;
    copy.assign(staging);
    const std::uint32_t* const place = copy.data();
    copy.zero();
    copy.assign(staging);
    copy.precede(nullptr);
    EXPECT_EQ(copy.data(), place);
    EXPECT_THAT(listed(copy), ElementsAre(3, ~0U, ~0U, 0));
  }
}

TEST_P(Stepping, GoesOnFromAStateSavedOnAnotherBackEnd) {
  for (const Mdp& mdp : {models()[0], models()[2]}) {
    const StepperOptions options{.envs = kEnvs, .auto_reset = AutoReset::kNextStep};
    const Words actions(kEnvs, 1);
    Stepper first(Context::reference(), mdp, options);
    first.reset();
    for (int step = 0; step < 7; ++step) first.step(actions);
    Stepper second(context(), mdp, options);
    second.restore(first.save());
    for (int step = 0; step < 6; ++step) {
      EXPECT_EQ(listed(second.step(actions).reward), listed(first.step(actions).reward));
    }
    EXPECT_EQ(listed(second.reset().state), listed(first.reset().state));
    EXPECT_EQ(second.save(), first.save());
  }
}

TEST_P(Stepping, AResetInTheSameStepKeepsTheFinalState) {
  Stepper stepper(context(), chain().with_horizon(2), {kEnvs});
  const Words zeros(kEnvs);
  const Buffer<std::uint32_t> actions(context(), std::span(zeros));
  for (const std::uint32_t truncated : {0, 1, 0, 1}) {
    const Step& step = stepper.step(actions);
    EXPECT_THAT(listed(step.truncated), Each(truncated));
    EXPECT_THAT(listed(step.next_state), Each(1 + truncated));
    EXPECT_THAT(listed(step.state), Each(1 - truncated));
  }
}

TEST_P(Stepping, EpisodesAreWholeInEveryResetMode) {
  for (const AutoReset mode : {AutoReset::kSameStep, AutoReset::kNextStep, AutoReset::kNever}) {
    Stepper stepper(context(), chain().with_horizon(3), {.envs = kEnvs, .auto_reset = mode});
    for (int episode = 0; episode < 2; ++episode) {
      for (const std::uint32_t length : {1, 2, 3}) {
        const Step step = take(stepper, Words(kEnvs));
        EXPECT_THAT(listed(step.reward), Each(1));
        EXPECT_THAT(listed(step.next_state), Each(length));
        EXPECT_THAT(listed(step.truncated), Each(length / 3));
      }
      if (mode == AutoReset::kNever) stepper.reset();
      if (mode != AutoReset::kNextStep) continue;
      const Step idle = take(stepper, Words(kEnvs, 99));
      EXPECT_THAT(listed(idle.reward), Each(0));
      EXPECT_THAT(listed(idle.truncated), Each(0));
      EXPECT_THAT(listed(idle.next_state), Each(0));
    }
  }
}

TEST_P(Stepping, AMaskedResetRestartsTheClockOfItsEnvironmentsAlone) {
  Stepper stepper(context(), chain().with_horizon(3), {2});
  take(stepper, {0, 0});
  EXPECT_THAT(listed(stepper.reset(std::vector<std::uint8_t>{1, 0}).state), ElementsAre(0, 1));
  EXPECT_THAT(listed(take(stepper, {0, 0}).truncated), ElementsAre(0, 0));
  EXPECT_THAT(listed(take(stepper, {0, 0}).truncated), ElementsAre(0, 1));
  EXPECT_THAT(listed(take(stepper, {0, 0}).truncated), ElementsAre(1, 0));
}

TEST_P(Stepping, ABadActionIsReportedAndLeavesItsEnvironmentAlone) {
  const Mdp mdp = MdpBuilder(2, 2).add(0, 0, {1, 1, 1}).add(1, 0, {1, 0, 1}).build();
  for (const std::uint64_t env : {3, 68}) {
    for (const auto& [action, cause] : {std::pair{1U, "action 1 is unavailable in state 0"},
                                        {2U, "action 2 is out of range"},
                                        {~0U, "action 4294967295 is out of range"}}) {
      Stepper stepper(context(), mdp, {kEnvs});
      Words actions(kEnvs);
      actions[env] = action;
      EXPECT_THAT([&] { return take(stepper, actions); },
                  IsRefused("environment " + std::to_string(env), cause));
      Words states(kEnvs, 1);
      states[env] = 0;
      EXPECT_EQ(listed(stepper.current().state), states);
      EXPECT_TRUE(std::isnan(listed(stepper.current().reward)[env]));
      EXPECT_THAT(listed(take(stepper, Words(kEnvs)).reward), Each(1));
    }
  }
}

TEST_P(Stepping, AnEnvironmentIsFrozenUntilItsActionIsReported) {
  Stepper stepper(context(), chain(), {2});
  const auto step_twice = [&] {
    stepper.step(Words{0, 5});  // The host reports at once.
    stepper.step(Words{0, 0});
    stepper.synchronize();
  };
  EXPECT_THAT(step_twice, IsRefused("environment 1", "action 5"));
  const bool on_gpu = context().backend() == Backend::kCuda;
  EXPECT_THAT(listed(take(stepper, {0, 0}).state), ElementsAre(on_gpu ? 3 : 2, 1));
}

TEST_P(Stepping, AnEndedEpisodeTakesNoStepWithoutAReset) {
  Stepper stepper(context(), self_loop(1).with_horizon(1),
                  {.envs = kEnvs, .auto_reset = AutoReset::kNever});
  take(stepper, Words(kEnvs));
  EXPECT_THAT(listed(stepper.action_mask()), Each(0));
  EXPECT_THAT([&] { return take(stepper, Words(kEnvs)); }, IsRefused("has ended", "92 more"));
}

TEST_P(Stepping, TheActionMaskFollowsTheInstanceTheStepAndTheState) {
  const Mdp mdp = test::random_batch({.steps = 4, .starts = 5, .all_available = false}, 3);
  const Trajectories record = Simulator(Context::reference(), mdp, guesses(mdp), {kEnvs}).record(3);
  Stepper stepper(context(), mdp, {kEnvs});
  for (std::uint64_t step = 0; step < record.steps; ++step) stepper.step(actions_at(record, step));
  const StepperState now = stepper.save();
  const std::vector<std::uint8_t> mask = listed(stepper.action_mask());
  for (std::uint32_t i = 0; i < mask.size(); ++i) {
    const std::uint32_t env = i / mdp.actions();
    EXPECT_EQ(mask[i], mdp.available(now.state[env], i % mdp.actions(), {now.age[env], env / 31}));
  }
}

TEST_P(Stepping, QueriesGetTheSameDrawsHoweverTheyAreSplit) {
  const Mdp mdp = test::random_batch({.steps = 2, .observations = 4, .noisy = true}, 3);
  Words instance(kEnvs);
  Words state(kEnvs);
  Words step(kEnvs);
  for (std::uint32_t i = 0; i < kEnvs; ++i)
    std::tie(instance[i], state[i], step[i]) = std::tuple(i % 3, i % 11, i % 2);
  constexpr std::uint64_t kFirst = (1ULL << 32) - 9;
  const Outcomes whole =
      Sampler(context(), mdp, {5, kFirst}).draw({instance, state, instance, step}).to_host();
  for (std::uint32_t i = 0; i < kEnvs; ++i) {
    const Outcomes alone =
        Sampler(Context::reference(), mdp.slice(instance[i]), {5, kFirst + i})
            .draw({.state = Words{state[i]}, .action = Words{instance[i]}, .step = Words{step[i]}});
    EXPECT_EQ(alone.reward.span()[0], whole.reward.span()[i]);
    EXPECT_EQ(alone.next_state.span()[0], whole.next_state.span()[i]);
    EXPECT_EQ(alone.next_observation.span()[0], whole.next_observation.span()[i]);
  }
}

TEST_P(Stepping, ABadQueryIsNamed) {
  const Mdp model = MdpBuilder(2, 2).add(0, 0, {}).add(0, 1, {}).add(1, 0, {}).build();
  Sampler sampler(context(), Mdp::stack(std::vector{model, model}));
  const auto ask = [&](std::uint32_t instance, std::uint32_t state, std::uint32_t action) {
    return [=, &sampler] {
      const auto list = [](std::uint32_t odd_one) {
        Words words(kEnvs);
        words[9] = odd_one;
        return words;
      };
      return sampler.draw({list(instance), list(state), list(action)});
    };
  };
  EXPECT_THAT(ask(2, 0, 0), IsRefused("query 9: instance 2 is out of range"));
  EXPECT_THAT(ask(0, ~0U, 0), IsRefused("query 9: state 4294967295 is out of range"));
  EXPECT_THAT(ask(0, 0, 2), IsRefused("query 9: action 2 is out of range"));
  EXPECT_THAT(ask(1, 1, 1), IsRefused("query 9: action 1 is unavailable in state 1"));
}

}  // namespace
}  // namespace rollcast
