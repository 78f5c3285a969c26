#include <algorithm>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/extend.hpp>
#include <rollcast/rollcast.hpp>

#include "parity/back_ends.hpp"
#include "support/errors.hpp"
#include "support/own_types.hpp"

// The digests here are the reference back end's. They change only when the law of sampling does.
namespace rollcast {
namespace {

constexpr std::uint64_t kEnvs = 71;

Fused pacing() { return extend::fuse(test::Walk{.wind = 0.5}, test::Pacer{.slip = 0.3}, 0.9); }

ROLLCAST_ON_EVERY_BACK_END(OwnCode);

TEST_P(OwnCode, GivesTheStoredDigests) {
  EXPECT_EQ(rollout(context(), pacing(), {kEnvs, 50, 7}).digest, 0x3f86bb1a150486f5U);
  EXPECT_EQ(estimate(context(), pacing(), {300, 7}).digest, 0x97c0bacaf396a1daU);
  EXPECT_EQ(rollout(context(), extend::fuse(tiger(), test::Listener{}), {kEnvs, 50, 7}).digest,
            0xf8cad6c9b1a175a2U);
  EXPECT_EQ(rollout(context(), mountaincar(), Policy::uniform(), {kEnvs, 210, 7}).digest,
            0x74587d0664c24b76U);
}

TEST_P(OwnCode, IsTheSameInPartsAndRecorded) {
  const Rollout whole =
      rollout(Context::reference(), pacing(), {.envs = kEnvs, .steps = 30, .record = true});
  ASSERT_TRUE(whole.trajectories);
  Simulator rest(context(), pacing(), {.envs = kEnvs - 2, .first_replica = 2});
  rest.run(7);
  const Trajectories seen = rest.record(23).to_host();
  EXPECT_EQ(rest.statistics().digest + rollout(context(), pacing(), {2, 30}).digest, whole.digest);
  for (std::uint64_t step = 0; step < seen.steps; ++step) {
    EXPECT_EQ(seen.at(step, 40), whole.trajectories->at(step + 7, 42));
    EXPECT_EQ(seen.next_state_at<test::Walk::State>(step, 40).x,
              whole.trajectories->next_state_at<test::Walk::State>(step + 7, 42).x);
  }
}

TEST_P(OwnCode, GivesDaggerTheSameLabels) {
  const DaggerOptions options{.rounds = 2,
                              .envs = 35,
                              .beta = constant_beta(0.5),
                              .repeats = 2,
                              .keep_trajectories = true,
                              .test_episodes = 40};
  const DaggerResult seen = dagger(context(), pacing(), options);
  const DaggerResult wanted = dagger(Context::reference(), pacing(), options);
  EXPECT_EQ(seen.data, wanted.data);
  EXPECT_EQ(seen.values, wanted.values);

  const auto with_the_speed = Expert::deterministic([](std::span<const Question> questions) {
    std::vector<std::uint32_t> labels;
    for (const Question& question : questions) labels.push_back(question.state % 4 < 2 ? 0 : 2);
    return labels;
  });
  const Environment car = mountaincar({.size = 4}).with_horizon(20);
  EXPECT_EQ(dagger(context(), car, with_the_speed, options).data,
            dagger(Context::reference(), car, with_the_speed, options).data);
}

TEST_P(OwnCode, ReportsAnActionThatIsOutOfRange) {
  MdpBuilder builder(1, 2);
  builder.observe(1).add(0, 0, {}).add(0, 1, {});
  const Fused fused = extend::fuse(builder.build(), test::Listener{});
  EXPECT_THAT([&] { return rollout(context(), fused, {kEnvs, 5}); },
              test::IsRefused("environment 0: act() returned 2; expected 0 to 1"));
}

}  // namespace
}  // namespace rollcast
