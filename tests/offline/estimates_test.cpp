#include <algorithm>
#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/contexts.hpp"
#include "support/data.hpp"
#include "support/errors.hpp"

namespace rollcast {
namespace {

using testing::Contains;
using testing::HasSubstr;

using test::kCpu;

/// Steps in states of their own, under a target that takes their action half of the time.
OffPolicyResult of_ratios(const std::vector<std::vector<std::pair<double, double>>>& episodes) {
  MdpBuilder builder(4, 2);
  for (std::uint32_t row = 0; row < 8; ++row) builder.add(row / 2, row % 2, {.terminal = true});
  Log log{builder.build()};
  std::vector<double> target(8, 0.5);
  for (const auto& steps : episodes) {
    log.episodes.push_back({steps.size()});
    for (const auto& [ratio, reward] : steps) {
      const auto state = static_cast<std::uint32_t>(log.steps.size());
      log.steps.push_back({state, 0, reward, state + 1, 0.4});
      target[std::size_t{2} * state] = 0.4 * ratio;
      target[std::size_t{2} * state + 1] = 1 - 0.4 * ratio;
    }
  }
  return evaluate_off_policy(kCpu, log, Policy::stochastic(log.tables, target));
}

TEST(OffPolicy, WeighsTwoEpisodesAsByHand) {
  const OffPolicyResult result = of_ratios({{{2, 1}}, {{0.5, 0}, {2, 3}}});
  EXPECT_NEAR(result.importance_sampling.value, 2.5, 1e-12);
  EXPECT_NEAR(result.importance_sampling.standard_error, 0.5, 1e-12);
  EXPECT_NEAR(result.weighted_importance_sampling.value, 5.0 / 3, 1e-12);
  EXPECT_NEAR(result.per_decision.value, 2.5, 1e-12);
  EXPECT_NEAR(result.weighted_per_decision.value, 1.8, 1e-12);
  EXPECT_NEAR(result.effective_sample_size, 1.8, 1e-12);
  EXPECT_FALSE(result.per_decision.reliable);
}

// With one episode, the model that is fitted to the others is all zeros.
TEST(OffPolicy, DoublyRobustWithAModelOfZerosIsPerDecision) {
  EXPECT_NEAR(of_ratios({{{2, 1}, {0.5, 4}}}).doubly_robust.value, 6, 1e-12);
}

Policy noisy_best(const Mdp& mdp, double noise) {
  return Expert::noisy(mdp, solve(kCpu, mdp).policy, noise).table().value_or(Policy::uniform());
}

TEST(OffPolicy, EveryStandardErrorIsTheSpreadOfItsEstimate) {
  constexpr int kRepeats = 600;
  MdpBuilder builder(3, 2);
  for (std::uint32_t state = 0; state < 3; ++state) {
    builder.add(state, 0, {0.6, (state + 1) % 3, 1.0 * state}).add(state, 0, {0.4, 0, -1, true});
    builder.add(state, 1, {0.3, state, 0.5, false, 1}).add(state, 1, {0.7, 2, 2, true});
  }
  const Mdp mdp = builder.build().with_horizon(5).with_discount(0.9);
  const Policy target = noisy_best(mdp, 0.5);
  const double exact = evaluate(kCpu, mdp, target).value;
  std::vector<double> scores(6);
  std::vector<double> squares(6);
  for (std::uint64_t seed = 0; seed < kRepeats; ++seed) {
    const auto estimates =
        evaluate_off_policy(kCpu, sample_log(kCpu, mdp, Policy::uniform(), {1000, seed}), target)
            .estimates();
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      const OffPolicyEstimate& seen = estimates[i].second;
      EXPECT_TRUE(seen.reliable);
      scores[i] += (seen.value - exact) / seen.standard_error / kRepeats;
      squares[i] += std::pow((seen.value - exact) / seen.standard_error, 2) / kRepeats;
    }
  }
  EXPECT_THAT(scores, testing::Each(testing::DoubleNear(0, 0.3)));
  EXPECT_THAT(squares, testing::Each(testing::DoubleNear(1, 0.25)));
}

TEST(OffPolicy, AnActionThatIsNeverLoggedLeavesOnlyBounds) {
  MdpBuilder builder(1, 2);
  builder.add_bernoulli(0, 0, {.reward = 0.5, .terminal = true})
      .add(0, 1, {.reward = 1, .terminal = true});
  const Mdp mdp = builder.build();
  Log log = sample_log(kCpu, mdp, Policy::deterministic(mdp, {0}), {.episodes = 40'000});
  const OffPolicyResult result = evaluate_off_policy(kCpu, log, Policy::uniform());
  EXPECT_FALSE(result.supported);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("action 1 in state 0")));
  for (const auto& [name, estimate] : result.estimates())
    EXPECT_TRUE(std::isnan(estimate.value)) << name;
  EXPECT_NEAR(result.lower_bound, 0.25, 0.006);
  EXPECT_NEAR(result.upper_bound, 0.75, 0.006);

  // Propensities that vary prove nothing, but their ratios fall short of 1.
  log.steps.front().propensity = 0.9;
  EXPECT_THAT(evaluate_off_policy(kCpu, log, Policy::uniform()).warnings,
              Contains(HasSubstr("about 50%")));
}

TEST(OffPolicy, AnUnloggedActionIsHarmlessWhereThePolicyNeverGoes) {
  MdpBuilder builder(2, 2);
  builder.add(0, 0, {.reward = 1, .terminal = true}).add(0, 1, {.next_state = 1});
  const Mdp mdp = builder.add(1, 0, {.terminal = true}).add(1, 1, {.terminal = true}).build();
  const Log log = sample_log(kCpu, mdp, Policy::deterministic(mdp, {Policy::kAnyAction, 0}));
  const OffPolicyResult result = evaluate_off_policy(kCpu, log, Policy::deterministic(mdp, {0, 1}));
  EXPECT_TRUE(result.supported);
  EXPECT_NEAR(result.doubly_robust.value, 1, 1e-12);
  EXPECT_THAT(result.warnings, testing::IsEmpty());
}

TEST(OffPolicy, ARewardThatTheLogMissesLeavesDoubtAndWideBounds) {
  MdpBuilder builder(1, 1);
  const Mdp mdp = builder.add_bernoulli(0, 0, {.reward = 0.003, .terminal = true}).build();
  for (const std::uint64_t episodes : {20, 1000}) {
    const OffPolicyResult result = evaluate_off_policy(
        kCpu, sample_log(kCpu, mdp, Policy::uniform(), {episodes}), Policy::uniform());
    for (const auto& [name, estimate] : result.estimates()) EXPECT_FALSE(estimate.reliable) << name;
    EXPECT_EQ(result.highest_reward, 1);
    EXPECT_GT(result.upper_bound, 0.003);
  }
}

TEST(OffPolicy, RoundedPropensitiesAreNoLackOfSupport) {
  MdpBuilder builder(1, 6);
  for (std::uint32_t arm = 0; arm < 6; ++arm)
    builder.add(0, arm, {.reward = 1.0 * arm, .terminal = true});
  Log log = sample_log(kCpu, builder.build(), Policy::uniform(), {200'000});
  for (const double rounded : {0.17, 0.16}) {
    for (LoggedStep& taken : log.steps) taken.propensity = rounded;
    const OffPolicyResult result = evaluate_off_policy(kCpu, log, Policy::uniform());
    EXPECT_TRUE(result.supported);
    EXPECT_LT(result.lower_bound, 2.5);
    EXPECT_GT(result.upper_bound, 2.5);
  }
}

TEST(OffPolicy, EpisodesThatStopShortAreDoubtedUnlessTheHorizonIsTheirs) {
  const Mdp mdp = riverswim();
  Log log = sample_log(kCpu, mdp.with_horizon(10), Policy::uniform());
  log.tables = mdp;
  const OffPolicyResult short_ones = evaluate_off_policy(kCpu, log, Policy::uniform());
  EXPECT_FALSE(short_ones.per_decision.reliable);
  EXPECT_THAT(short_ones.warnings, Contains(HasSubstr("1024 of the 1024 episodes stop")));

  log.tables = mdp.with_horizon(4);
  const OffPolicyEstimate cut = evaluate_off_policy(kCpu, log, Policy::uniform()).per_decision;
  EXPECT_TRUE(cut.reliable);
  EXPECT_NEAR(cut.value, evaluate(kCpu, log.tables, Policy::uniform()).value,
              4 * cut.standard_error);
}

TEST(OffPolicy, RefusesALogThatIsNotOne) {
  Log log = sample_log(kCpu, frozenlake(), Policy::uniform(), {.episodes = 2});
  const auto evaluating = [&] { return evaluate_off_policy(kCpu, log, Policy::uniform()); };
  log.steps.back().propensity = 0;
  EXPECT_THAT(evaluating, test::IsRefused("no propensities"));
  log.steps.front().action = 4;
  EXPECT_THAT(evaluating, test::IsRefused("episode 0, step 0: action 4 is out of range"));
  log.episodes.pop_back();
  EXPECT_THAT(evaluating, test::IsRefused("expected as many"));
}

class Sepsis : public test::ReferenceData {
 protected:
  void SetUp() override {
    ReferenceData::SetUp();
    if (IsSkipped()) return;
    mdp_ = load_mdp(data("icu_sepsis/icu_sepsis.npz"));
    clinicians_ = load_policy(data("icu_sepsis/clinician_policy.npy"), mdp_);
  }

  /// With probability `share`, the best policy among the actions that the clinicians take.
  [[nodiscard]] Policy towards_the_best(double share) const {
    MdpBuilder builder(mdp_.states(), mdp_.actions());
    std::vector<double> table;
    for (std::uint32_t state = 0; state < mdp_.states(); ++state) {
      const std::vector<double> row = clinicians_.probabilities(mdp_, state);
      for (std::uint32_t action = 0; action < row.size(); ++action) {
        table.push_back((1 - share) * row[action]);
        if (row[action] == 0) continue;
        for (const Outcome& outcome : mdp_.outcomes(state, action))
          builder.add(state, action, outcome);
      }
    }
    const std::vector<std::uint32_t> best = solve(kCpu, builder.build()).policy.rules().rules;
    for (std::size_t state = 0; state < best.size(); ++state) {
      if (best[state] < mdp_.actions()) table[state * mdp_.actions() + best[state]] += share;
    }
    return Policy::stochastic(mdp_, table);
  }

  [[nodiscard]] Log log(std::uint64_t seed) const {
    return sample_log(kCpu, mdp_, clinicians_, {10'000, seed});
  }

  Mdp mdp_ = tiger();
  Policy clinicians_ = Policy::uniform();
};

bool covers(const OffPolicyEstimate& estimate, double exact) {
  return std::abs(estimate.value - exact) <= 1.96 * estimate.standard_error;
}

TEST_F(Sepsis, TheUniformPolicyGetsBoundsAndNoValue) {
  const OffPolicyResult result = evaluate_off_policy(kCpu, log(0), Policy::uniform());
  EXPECT_FALSE(result.supported);
  EXPECT_TRUE(std::isnan(result.importance_sampling.value));
  EXPECT_LT(result.lower_bound, 0.059);
  EXPECT_GT(result.upper_bound, 0.780);
  EXPECT_LE(result.upper_bound, 1);
}

TEST_F(Sepsis, IntervalsHoldNearTheCliniciansAndAreDoubtedFarFromThem) {
  constexpr int kRepeats = 100;
  constexpr int kFarRepeats = 20;
  const Policy near = towards_the_best(0.05);
  const Policy far = towards_the_best(1);
  const double near_value = evaluate(kCpu, mdp_, near).value;
  const double far_value = evaluate(kCpu, mdp_, far).value;
  int per_decision = 0;
  int doubly_robust = 0;
  int reliable = 0;
  int far_covers = 0;
  for (int seed = 0; seed < kRepeats; ++seed) {
    const Log logged = log(seed);
    const OffPolicyResult result = evaluate_off_policy(kCpu, logged, near);
    per_decision += covers(result.per_decision, near_value) ? 1 : 0;
    doubly_robust += covers(result.doubly_robust, near_value) ? 1 : 0;
    reliable += result.doubly_robust.reliable ? 1 : 0;
    if (seed >= kFarRepeats) continue;
    const OffPolicyResult doubted = evaluate_off_policy(kCpu, logged, far);
    EXPECT_TRUE(doubted.supported);
    EXPECT_FALSE(doubted.per_decision.reliable || doubted.doubly_robust.reliable);
    far_covers += covers(doubted.per_decision, far_value) ? 1 : 0;
  }
  EXPECT_THAT((std::vector{per_decision, doubly_robust}),
              testing::Each(testing::AllOf(testing::Ge(90), testing::Le(98))));
  EXPECT_GE(reliable, 90);
  EXPECT_LT(far_covers, kFarRepeats / 2);
}

TEST_F(Sepsis, CautionPaysOnTheTrueModel) {
  const Log logged = log(0);
  const Fit greedy = fit(kCpu, logged, {.caution = 0});
  const Fit cautious = fit(kCpu, logged);
  const auto truth = [&](const Fit& made) { return evaluate(kCpu, mdp_, made.policy).value; };
  EXPECT_GT(greedy.value, truth(greedy) + 0.1);
  EXPECT_LT(cautious.pessimistic_value, truth(cautious));
  EXPECT_GT(truth(cautious), truth(greedy));
}

}  // namespace
}  // namespace rollcast
