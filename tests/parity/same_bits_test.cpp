#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/rollcast.hpp>

#include "parity/back_ends.hpp"
#include "support/models.hpp"

// The digests here are the reference back end's. They change only when the law of sampling does.
namespace rollcast {
namespace {

using test::random_policy;
using test::RandomModel;

// Two SIMD groups and a tail; four warps and part of a fifth.
constexpr std::uint64_t kEnvs = 153;
constexpr std::uint64_t kSteps = 301;

struct Case {
  std::string name;
  Mdp mdp;
  Policy policy;
  std::uint64_t rollout_digest;
  std::uint64_t estimate_digest;
};

Mdp lake() { return frozenlake(frozenlake_8x8()); }

Mdp uneven() {
  return RandomModel{.states = 90, .widest_row = 150, .starts = 9, .all_available = false}.build();
}

/// Between them these take every branch of a step, and every width of record.
const std::vector<Case>& cases() {
  static const std::vector<Case> all = [] {
    const Mdp middling = RandomModel{.states = 300}.build().with_horizon(17).with_discount(0.9);
    const Mdp global = RandomModel{.states = 3000}.build().with_horizon(30);
    const Mdp wide = RandomModel{.states = 66'000, .actions = 2, .starts = 3}.build();
    const Mdp staged = RandomModel{.steps = 7, .all_available = false}.build();
    const Mdp timed = uneven().with_horizon(9);
    const Mdp noisy = RandomModel{.noisy = true}.build().with_discount(0.9);
    const Mdp hidden =
        RandomModel{.starts = 4, .observations = 300, .noisy = true}.build().with_horizon(6);
    const Policy best = solve(Context::reference(), lake()).policy;
    return std::vector<Case>{
        {"plain", lake(), Policy::uniform(), 0xbf1b50dc5bfee814U, 0x4d9dc80b4a1825abU},
        {"16-bit record", middling, random_policy(middling), 0xbe7a644068e2ce44U,
         0x769f7427d2d6b3fbU},
        {"past shared memory", global, Policy::uniform(), 0x7dc60dfe56ab5aeaU, 0xb41cf5ef09f5f120U},
        {"32-bit codes", wide.with_discount(0.5), Policy::uniform(), 0x921dbd99d8734aecU,
         0xe72938a01b57128dU},
        {"uneven rows", uneven(), random_policy(uneven()), 0x17a9bf69cf9ae2ffU,
         0x4d3167242930d15eU},
        {"actions by step", lake(), best, 0x870fc59a51334c4cU, 0x67be7545018f26abU},
        {"mixtures by step", timed, random_policy(timed, 9), 0x79f6dcbe77563338U,
         0x9220c1dfa949d110U},
        {"model by step", staged, Policy::uniform(), 0x0fc3f1bc3db41371U, 0x4ad646bd07721eebU},
        {"both by step", staged, random_policy(staged, 7), 0x65ef332a8d4a49feU,
         0xac2974577c402350U},
        {"noise", noisy, random_policy(noisy), 0x8d350acdf92d7eb4U, 0x5839a49c052e8edfU},
        {"observations ignored", hidden, Policy::uniform(), 0xb5586f3a02cf6b16U,
         0x54f85b1682f25e1aU},
        {"observations", hidden, test::random_observing_policy(hidden), 0xbd0e56b37f368680U,
         0x4b6e2441588e48ddU},
        {"observations by step", hidden, test::random_observing_policy(hidden, 6),
         0x02142c5fbec3ecb5U, 0x10379dd6887ba747U}};
  }();
  return all;
}

/// Whether `part` holds the transitions of `whole` from `first_step` on.
testing::AssertionResult matches(const Trajectories& part, const Trajectories& whole,
                                 std::uint64_t first_step) {
  for (std::uint64_t step = 0; step < part.steps; ++step) {
    for (std::uint64_t env = 0; env < part.envs; ++env) {
      if (part.at(step, env) == whole.at(first_step + step, env)) continue;
      return testing::AssertionFailure() << "step " << step << ", environment " << env;
    }
  }
  return testing::AssertionSuccess();
}

ROLLCAST_ON_EVERY_BACK_END(SameBits);

TEST_P(SameBits, RolloutsGiveTheStoredDigests) {
  const RolloutOptions options{.envs = kEnvs, .steps = kSteps, .seed = 7};
  for (const Case& c : cases()) {
    const Rollout seen = rollout(context(), c.mdp, c.policy, options);
    const Rollout wanted = rollout(Context::reference(), c.mdp, c.policy, options);
    EXPECT_EQ(seen.digest, c.rollout_digest) << c.name;
    EXPECT_EQ(seen.episodes, wanted.episodes) << c.name;
    EXPECT_NEAR(seen.mean_return, wanted.mean_return, 1e-12) << c.name;
  }
}

TEST_P(SameBits, EstimatesGiveTheStoredDigests) {
  for (const Case& c : cases()) {
    const Estimate seen = estimate(context(), c.mdp, c.policy, {.episodes = 777, .seed = 7});
    EXPECT_EQ(seen.episodes, 777) << c.name;
    EXPECT_EQ(seen.digest, c.estimate_digest) << c.name;
  }
}

TEST_P(SameBits, ChunksAndRecordsChangeNothing) {
  for (const Case& c : cases()) {
    const BatchOptions batch{.envs = kEnvs, .seed = 7};
    const Trajectories whole = Simulator(Context::reference(), c.mdp, c.policy, batch).record(60);
    Simulator simulator(context(), c.mdp, c.policy, batch);
    simulator.run(5);
    EXPECT_TRUE(matches(simulator.record(1).to_host(), whole, 5)) << c.name;
    EXPECT_TRUE(matches(simulator.record(43).to_host(), whole, 6)) << c.name;
    simulator.run(kSteps - 49);
    EXPECT_EQ(simulator.statistics().digest, c.rollout_digest) << c.name;
  }
}

TEST_P(SameBits, AlignedRecordsMatchTheReference) {
  const RolloutOptions options{.envs = 192, .steps = 50, .record = true};
  for (const Case& c : {cases()[0], cases()[1], cases()[3]}) {
    const Rollout seen = rollout(context(), c.mdp, c.policy, options);
    const Rollout wanted = rollout(Context::reference(), c.mdp, c.policy, options);
    ASSERT_TRUE(seen.trajectories && wanted.trajectories);
    EXPECT_EQ(seen.trajectories->reward.on_host(), seen.backend != Backend::kCuda);
    EXPECT_TRUE(matches(seen.trajectories->to_host(), *wanted.trajectories, 0)) << c.name;
  }
}

TEST_P(SameBits, ThePartsOfABatchAddUpToIt) {
  for (const Case& c : cases()) {
    const auto digest = [&](std::uint64_t first, std::uint64_t envs) {
      return rollout(context(), c.mdp, c.policy, {envs, kSteps, 7, first}).digest;
    };
    EXPECT_EQ(digest(0, 1) + digest(1, kEnvs - 1), c.rollout_digest) << c.name;
  }
}

TEST_P(SameBits, AReplicaPastTwoToThe32IsTheSameAlone) {
  constexpr std::uint64_t kFirst = (1ULL << 32) - 10;
  const auto record = [&](const Context& on, std::uint64_t first, std::uint64_t envs) {
    return Simulator(on, lake(), Policy::uniform(), {envs, 0, first}).record(40).to_host();
  };
  const Trajectories batch = record(context(), kFirst, 70);
  const Trajectories alone = record(Context::reference(), kFirst + 12, 1);
  const Trajectories wrapped = record(Context::reference(), 2, 1);
  for (std::uint64_t step = 0; step < 40; ++step) EXPECT_EQ(batch.at(step, 12), alone.at(step, 0));
  EXPECT_FALSE(matches(alone, wrapped, 0));
}

TEST_P(SameBits, AnInstancePastTwoToThe32IsTheSameAlone) {
  const auto digest = [](const Context& on, std::uint64_t first, std::uint64_t count) {
    const Mdp mdp = garnet({.states = 9}, {count, first}).make_all(on).with_horizon(5);
    return rollout(on, mdp, solve(on, mdp).policy, {.envs = 23 * count, .steps = 30}).digest;
  };
  constexpr std::uint64_t kEdge = 1ULL << 32;
  const std::uint64_t alone = digest(Context::reference(), kEdge + 1, 1);
  EXPECT_EQ(digest(context(), kEdge - 1, 3), digest(Context::reference(), kEdge - 1, 2) + alone);
  EXPECT_NE(alone, digest(Context::reference(), 1, 1));
}

TEST_P(SameBits, AnInstanceIsTheSameAloneAndInABatch) {
  const Mdp batch = test::random_batch({.starts = 2, .all_available = false}, 3);
  for (const Mdp& mdp : {batch.with_horizon(5), batch.with_discount(0.7)}) {
    for (const bool optimal : {false, true}) {
      const auto digests = [&](const Context& on, const Mdp& part) {
        const Policy policy =
            optimal ? solve(Context::reference(), part).policy : Policy::uniform();
        const std::uint64_t envs = std::uint64_t{47} * part.instances();
        return rollout(on, part, policy, {envs, 30}).digest +
               estimate(on, part, policy, {envs}).digest;
      };
      EXPECT_EQ(digests(context(), mdp), digests(Context::reference(), mdp.slice(0)) +
                                             digests(Context::reference(), mdp.slice(1, 2)));
    }
  }
}

TEST_P(SameBits, DaggerGivesTheStoredDigests) {
  const auto digest = [](const Mdp& mdp, const Mdp& solved, std::optional<std::uint64_t> steps) {
    const Policy expert = solve(Context::reference(), solved).policy;
    return dagger(context(), mdp, expert, {.rounds = 3, .envs = kEnvs, .steps = steps}).digest;
  };
  const Mdp timed = uneven().with_horizon(9);
  const Mdp large = RandomModel{.states = 3000}.build().with_horizon(30);
  EXPECT_EQ(digest(lake(), lake().with_horizon({}).with_discount(0.99), kSteps),
            0x4798d92264e18e21U);
  EXPECT_EQ(digest(lake(), lake(), {}), 0x786f3f7d33bad4f1U);
  EXPECT_EQ(digest(timed, timed, 50), 0xcc8e9c7999b5eddcU);
  EXPECT_EQ(digest(large, large, {}), 0x9e6cb63c59e7e66fU);
}

}  // namespace
}  // namespace rollcast
