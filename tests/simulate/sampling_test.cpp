#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include <gtest/gtest.h>

#include <rollcast/rollcast.hpp>

#include "support/chi_squared.hpp"
#include "support/models.hpp"

// Back ends share the core, so their agreement does not show that it is right. These tests hold it
// against exact distributions and values.
namespace rollcast {
namespace {

using test::follows;
using test::random_policy;
using test::RandomModel;

constexpr std::uint64_t kEnvs = 100'000;

/// Holds step `step` of many environments against the joint law of action and outcome.
void expect_joint_law(const Mdp& mdp, const Policy& policy, std::uint32_t step) {
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, float, bool>;
  const Trajectories record = Simulator(Context::cpu(), mdp, policy, {kEnvs}).record(step + 1);
  std::map<Key, double> seen;
  std::map<std::uint32_t, double> visits;
  for (std::uint64_t env = 0; env < kEnvs; ++env) {
    if (step > 0 && record.at(step - 1, env).terminated) continue;
    const Transition t = record.at(step, env);
    ++seen[{t.state, t.action, t.next_state, t.reward, t.terminated}];
    ++visits[t.state];
  }
  std::map<Key, double> expected;
  for (const auto& [state, count] : visits) {
    const std::vector<double> shares = policy.probabilities(mdp, state, {step});
    for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
      if (shares[action] == 0) continue;
      for (const Outcome& o : mdp.outcomes(state, action, {step})) {
        expected[{state, action, o.next_state, static_cast<float>(o.reward), o.terminal}] +=
            count * shares[action] * o.probability;
      }
    }
  }
  EXPECT_TRUE(follows(seen, expected));
}

TEST(Sampling, FoldedStepsPassAChiSquaredTest) {
  const Mdp mdp = RandomModel{.widest_row = 20, .starts = 30, .all_available = false}.build();
  expect_joint_law(mdp, random_policy(mdp), 0);
  expect_joint_law(mdp, Policy::uniform(), 1);
}

TEST(Sampling, StepDependentStepsPassAChiSquaredTest) {
  const Mdp mdp = RandomModel{.steps = 3, .starts = 30, .all_available = false}.build();
  expect_joint_law(mdp, random_policy(mdp, 3), 1);
  expect_joint_law(mdp, Policy::uniform(), 1);
  const std::vector<std::uint32_t> guesses(std::size_t{3} * mdp.states(), Policy::kAnyAction);
  expect_joint_law(mdp, Policy::deterministic(mdp, guesses, {.steps = 3}), 1);
}

TEST(Sampling, APolicyThatObservesActsOnWhatItSaw) {
  const Mdp mdp = RandomModel{.starts = 9, .observations = 3}.build().with_horizon(2);
  const Policy policy = test::random_observing_policy(mdp);
  const Trajectories record = Simulator(Context::cpu(), mdp, policy, {kEnvs}).record(3);
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>;
  std::map<Key, double> seen;
  std::map<Key, double> expected;
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> visits;
  for (std::uint64_t env = 0; env < kEnvs; ++env) {
    const Transition first = record.at(0, env);
    if (!first.terminated) {
      ASSERT_EQ(record.at(1, env).observation, first.next_observation);
    }
    const Transition t = record.at(1 + env % 2, env);
    ++seen[{t.state, t.observation, t.action, t.next_state, t.next_observation}];
    ++visits[{t.state, t.observation}];
  }
  for (const auto& [where, count] : visits) {
    const std::vector<double> shares = policy.probabilities(mdp, where.second);
    for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
      if (shares[action] == 0) continue;
      for (const Outcome& o : mdp.outcomes(where.first, action)) {
        expected[{where.first, where.second, action, o.next_state, o.observation}] +=
            count * shares[action] * o.probability;
      }
    }
  }
  EXPECT_TRUE(follows(seen, expected));
}

TEST(Sampling, NoisyRewardsAreIndependentGaussians) {
  const Mdp mdp = MdpBuilder(1, 1).add(0, 0, {.reward = 3, .deviation = 2}).build();
  const Trajectories record = Simulator(Context::cpu(), mdp, Policy::uniform(), {kEnvs}).record(2);
  constexpr int kBins = 12;
  const auto bin = [](float reward) {
    return static_cast<int>(kBins * std::erfc((3 - reward) / 2 / std::numbers::sqrt2) / 2);
  };
  std::map<int, double> seen;
  std::map<int, double> expected;
  for (std::uint64_t env = 0; env < kEnvs; ++env) {
    ++seen[bin(record.at(0, env).reward) * kBins + bin(record.at(1, env).reward)];
  }
  for (int i = 0; i < kBins * kBins; ++i) expected[i] = double{kEnvs} / kBins / kBins;
  EXPECT_TRUE(follows(seen, expected));
}

TEST(Sampling, SuccessiveStartsAreIndependentDraws) {
  const Mdp mdp = RandomModel{.starts = 7}.build().with_horizon(1);
  const Trajectories record = Simulator(Context::cpu(), mdp, Policy::uniform(), {kEnvs}).record(3);
  const std::vector<double> start = mdp.start();
  for (const std::uint64_t step : {0, 1}) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> seen;
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> expected;
    for (std::uint64_t env = 0; env < kEnvs; ++env) {
      ++seen[{record.at(step, env).state, record.at(step + 1, env).state}];
    }
    for (std::uint32_t i = 0; i < mdp.states() * mdp.states(); ++i) {
      const double share = start[i / mdp.states()] * start[i % mdp.states()];
      if (share > 0) expected[{i / mdp.states(), i % mdp.states()}] = kEnvs * share;
    }
    EXPECT_TRUE(follows(seen, expected));
  }
}

TEST(Sampling, ASeedIsNotAnOffsetOfTheEnvironments) {
  const auto actions = [](std::uint64_t seed, std::uint64_t replica) {
    const Trajectories record =
        Simulator(Context::cpu(), gridworld(), Policy::uniform(), {1, seed, replica}).record(32);
    std::vector<std::uint32_t> taken(32);
    for (std::uint64_t step = 0; step < 32; ++step) taken[step] = record.at(step, 0).action;
    return taken;
  };
  EXPECT_NE(actions(0, 1), actions(1, 0));
}

TEST(Sampling, OnlyAvailableActionsAreTaken) {
  const Mdp mdp = MdpBuilder(1, 3).add(0, 1, {1, 0, -1, true}).build();
  const Trajectories record = Simulator(Context::cpu(), mdp, Policy::uniform(), {100}).record(50);
  for (std::uint64_t i = 0; i < 5000; ++i) ASSERT_EQ(record.at(i / 100, i % 100).action, 1);
}

TEST(Sampling, EstimatesAgreeWithExactValuesOnRandomModels) {
  constexpr std::uint32_t kModels = 90;
  double squared_scores = 0;
  for (std::uint32_t seed = 0; seed < kModels; ++seed) {
    const RandomModel shape{.widest_row = 40,
                            .starts = 1 + seed % 4,
                            .all_available = seed % 2 == 0,
                            .seed = seed,
                            .noisy = seed % 7 < 2};
    Mdp mdp = shape.build().with_discount(seed % 5 == 0 ? 0.95 : 0.6);
    if (seed % 3 > 0) mdp = mdp.with_horizon(11).with_discount(seed % 5 == 0 ? 0.9 : 1);
    const Policy policy = random_policy(mdp, seed % 3 == 2 ? 11 : 1);
    const Estimate sampled = estimate(Context::cpu(), mdp, policy, {20'000, seed});
    const double error = sampled.mean_return - evaluate(Context::cpu(), mdp, policy).value;
    EXPECT_LE(std::abs(error), 4 * sampled.standard_error + 1e-6) << "seed " << seed;
    if (sampled.standard_error > 1e-6)
      squared_scores += std::pow(error / sampled.standard_error, 2);
  }
  // Standard errors that were too wide would pass the check above.
  EXPECT_NEAR(squared_scores / kModels, 1, 0.45);
}

}  // namespace
}  // namespace rollcast
