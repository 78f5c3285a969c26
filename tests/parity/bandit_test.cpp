#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "parity/back_ends.hpp"
#include "support/errors.hpp"

// The digests here are the reference back end's. They change only when the law of sampling does.
namespace rollcast {
namespace {

// A SIMD group and a tail; two warps and part of a third.
constexpr std::uint64_t kRuns = 89;  // Groups of 64 or 32, of 16 and of 8, and one more.
constexpr std::uint32_t kRounds = 70;

struct Case {
  Bandit bandit;
  const char* agent;
  std::uint64_t digest;
};

const std::vector<Case>& cases() {
  static const Bandit labelled =
      Bandit::classification(std::vector{0.0, 1.0, 2.0, 1.0, 5.0, 3.0}, std::vector{0U, 2U, 1U}, 3);
  static const std::vector<Case> all{
      {open_bandit("bernoulli:arms=3"), "uniform", 0x5324ffaf8ef8a590U},
      {open_bandit("gaussian:arms=5"), "epsilon-greedy", 0xb46e8e7797800e2cU},
      {open_bandit("bernoulli:means=0.9/0.6/0.6"), "ucb1", 0x8f488d1923eb9875U},
      {open_bandit("bernoulli:arms=3"), "kl-ucb", 0x08023bd1b3ee5329U},
      {open_bandit("bernoulli:arms=18"), "thompson", 0xe44bb2a0634a37b0U},
      {open_bandit("contextual:contexts=3,arms=2"), "thompson", 0x5cb9ba754d16c7baU},
      {open_bandit("contextual:contexts=3,arms=5,deviation=2"), "thompson", 0x9a6bbedff9a08524U},
      {open_bandit("contextual:contexts=60,arms=2"), "ucb1", 0xfbd2004610a7658cU},
      {open_bandit("contextual:arms=2,means=1/0/0/1,sequence=0/0/1"), "exp3:gamma=0.1",
       0xe26d8f5cf54c856fU},
      {open_bandit("linear:arms=4,dim=5"), "linear-thompson", 0x26188c634654d459U},
      {open_bandit("linear-contextual:arms=3,dim=3"), "linucb", 0xb38a04edbbc75cfbU},
      {labelled, "linucb", 0x839714eba0ec5dffU},
      {labelled, "linear-thompson", 0xdc44283ed657111cU},
      {labelled, "fixed:arm=0/1/1", 0xecbd9c51c5500f25U}};
  return all;
}

template <class T>
std::vector<T> listed(const Buffer<T>& buffer) {
  const Buffer<T> host = buffer.to_host();
  return {host.span().begin(), host.span().end()};
}

ROLLCAST_ON_EVERY_BACK_END(Bandits);

TEST_P(Bandits, GiveTheStoredDigests) {
  for (const Case& c : cases()) {
    EXPECT_EQ(play(context(), c.bandit, open_agent(c.agent), {kRuns, kRounds, 7}).digest, c.digest)
        << c.agent;
  }
}

TEST_P(Bandits, AreTheSameInPartsWithCheckpointsAndAHistory) {
  for (const Case& c : cases()) {
    const Agent agent = open_agent(c.agent);
    const PlayOptions rest{.runs = kRuns - 2,
                           .rounds = kRounds,
                           .seed = 7,
                           .first_run = 2,
                           .checkpoints = {1, 6, 39},
                           .record = true};
    const PlayResult seen = play(context(), c.bandit, agent, rest);
    EXPECT_EQ(seen.digest + play(Context::reference(), c.bandit, agent, {2, kRounds, 7}).digest,
              c.digest)
        << c.agent;
    const PlayResult wanted = play(Context::reference(), c.bandit, agent, rest);
    ASSERT_TRUE(seen.history && wanted.history);
    for (const auto array :
         {&BanditHistory::context, &BanditHistory::arm, &BanditHistory::best_arm}) {
      EXPECT_EQ(listed(*seen.history.*array), listed(*wanted.history.*array)) << c.agent;
    }
    for (const auto array :
         {&BanditHistory::reward, &BanditHistory::pseudo_regret, &BanditHistory::propensity}) {
      EXPECT_EQ(listed(*seen.history.*array), listed(*wanted.history.*array)) << c.agent;
    }
  }
}

TEST_P(Bandits, AStepperReplaysARunAndGoesOnFromASavedOne) {
  constexpr std::uint32_t kSteps = 7;
  for (const Case& c : {cases()[1], cases()[6], cases()[10]}) {
    const PlayResult run = play(Context::reference(), c.bandit, open_agent(c.agent),
                                {.runs = kRuns, .rounds = kSteps, .record = true});
    ASSERT_TRUE(run.history);
    BanditStepper first(Context::reference(), c.bandit, {kRuns});
    BanditStepper second(context(), c.bandit, {kRuns});
    for (std::size_t round = 0; round < kSteps; ++round) {
      const auto arms = run.history->arm.span().subspan(round * kRuns, kRuns);
      if (round == 3) second.restore(first.save());
      first.step(arms);
      if (round < 3) continue;
      const Buffer<std::uint32_t> given(context(), arms);
      EXPECT_TRUE(std::ranges::equal(listed(second.step(given).reward),
                                     run.history->reward.span().subspan(round * kRuns, kRuns)));
      EXPECT_EQ(listed(second.current().features), listed(first.current().features));
      EXPECT_EQ(listed(second.current().context), listed(first.current().context));
    }
    EXPECT_EQ(listed(second.means()), listed(first.means()));
    EXPECT_EQ(second.save().pseudo_regret, run.pseudo_regret);
  }
}

TEST_P(Bandits, ABadArmIsReportedAndCostsItsRunTheRound) {
  BanditStepper stepper(context(), {.arms = 2, .means = {1, 0}}, {kRuns});
  std::vector<std::uint32_t> arms(kRuns, 1);
  arms[5] = ~0U;
  const auto step = [&] {
    stepper.step(arms);
    stepper.synchronize();
  };
  EXPECT_THAT(step, test::IsRefused("run 5: arm 4294967295 is out of range"));
  EXPECT_TRUE(std::isnan(listed(stepper.current().reward)[5]));
  arms[5] = 1;
  step();
  const BanditTotals totals = stepper.save();
  EXPECT_EQ(totals.pseudo_regret[4], 2);
  EXPECT_EQ(totals.pseudo_regret[5], 1);
  EXPECT_EQ(totals.best_reward[5], 1);
}

}  // namespace
}  // namespace rollcast
