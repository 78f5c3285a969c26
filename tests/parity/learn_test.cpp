#include <algorithm>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "parity/back_ends.hpp"

// The digests here are the reference back end's. They change only when the law of sampling does.
namespace rollcast {
namespace {

// A SIMD group and a tail; two warps and part of a third.
constexpr std::uint64_t kRuns = 90;
constexpr std::uint32_t kSteps = 150;

struct Case {
  Mdp mdp;
  const char* agent;
  std::uint64_t digest;
};

std::vector<Case> cases() {
  const Mdp noisy = dirichlet({.states = 3}, {.count = 3}).make_all(Context::reference());
  return {{frozenlake(), "q-learning:initial=1", 0xa0746eb1cb982be3U},
          {cliffwalking().with_horizon(30), "sarsa:step_size=0.5,epsilon=1,last_epsilon=0,over=90",
           0xc8ef5dd7f372ad7aU},
          {noisy, "sarsa:per_step=true,power=0.7,step_size=1", 0xf7e2e83c1c72402aU},
          {tiger(), "q-learning:last_step_size=0.01,last_epsilon=0.5,decay=exponential,over=70",
           0xec19dc9609681a7bU},
          {noisy, "r-max:visits=2", 0xf085e140b6675ec7U},
          {riverswim(3).with_horizon({}).with_discount(0.8), "r-max:visits=3", 0xb447dc058af3dd37U},
          {tightrope({.horizon = 3, .actions = 5}), "r-max:visits=1", 0x084158e772d6c35dU}};
}

ROLLCAST_ON_EVERY_BACK_END(Learners);

TEST_P(Learners, GiveTheStoredDigests) {
  for (const Case& c : cases()) {
    const LearnOptions options{.runs = kRuns, .steps = kSteps, .seed = 7};
    EXPECT_EQ(learn(context(), c.mdp, open_online_agent(c.agent), options).digest, c.digest)
        << c.agent;
  }
}

TEST_P(Learners, AreTheSameWithCheckpointsAndAHistory) {
  for (const Case& c : cases()) {
    const OnlineAgent agent = open_online_agent(c.agent);
    const LearnOptions options{
        .runs = kRuns, .steps = kSteps, .seed = 7, .checkpoints = {1, 39}, .record = true};
    const LearnResult seen = learn(context(), c.mdp, agent, options);
    const LearnResult wanted = learn(Context::reference(), c.mdp, agent, options);
    EXPECT_EQ(seen.digest, c.digest) << c.agent;
    EXPECT_EQ(seen.q_values, wanted.q_values) << c.agent;
    EXPECT_EQ(seen.values, wanted.values) << c.agent;
    ASSERT_TRUE(seen.history && wanted.history);
    const Trajectories steps = seen.history->steps.to_host();
    for (std::uint32_t i = 0; i < kSteps; ++i)
      EXPECT_EQ(steps.at(i, i % kRuns), wanted.history->steps.at(i, i % kRuns));
    const Buffer<float> propensity = seen.history->propensity.to_host();
    EXPECT_TRUE(std::ranges::equal(propensity.span(), wanted.history->propensity.span()))
        << c.agent;
  }
}

TEST_P(Learners, StopAtTheirOwnEpisodesAndGoOnAsIfTheyHadNot) {
  const Mdp lake = frozenlake().with_discount(0.9);
  for (const char* name : {"q-learning", "sarsa:last_epsilon=0.9", "r-max:visits=1"}) {
    const OnlineAgent agent = open_online_agent(name);
    const LearnResult first = learn(context(), lake, agent, {.runs = 2, .episodes = 12});
    const LearnResult rest =
        learn(context(), lake, agent,
              {.runs = kRuns - 2, .episodes = 12, .first_run = 2, .checkpoints = {1, 2, 7}});
    EXPECT_EQ(first.digest + rest.digest,
              learn(Context::reference(), lake, agent, {.runs = kRuns, .episodes = 12}).digest)
        << name;
  }
}

}  // namespace
}  // namespace rollcast
