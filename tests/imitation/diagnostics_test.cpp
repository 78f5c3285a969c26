#include <cmath>
#include <limits>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/models.hpp"

namespace rollcast {
namespace {

constexpr std::uint32_t kHorizon = 10;
constexpr double kEpsilon = 1.0 / 64;
constexpr double kSlip = kEpsilon * kHorizon;

/// After Ross and Bagnell (2010). Each disagreement with the expert's 0, 1, 0 costs 1.
Mdp three_states() {
  MdpBuilder builder(3, 2);
  builder.add(0, 0, {1, 1}).add(0, 1, {1, 2, -1});
  builder.add(1, 0, {1, 2, -1}).add(1, 1, {1, 1});
  builder.add(2, 0, {1, 1}).add(2, 1, {1, 2, -1});
  return builder.build().with_horizon(kHorizon);
}

/// Slips at the start, and stays in state 2 unless it has a label there.
Policy slipping(const Examples& examples) {
  const double back = examples.counts.back().state == 2 ? 1 : 0;
  return Policy::stochastic(examples.mdp,
                            std::vector<double>{1 - kSlip, kSlip, 0, 1, back, 1 - back});
}

TEST(CompoundingError, IsQuadraticForCloningAndLinearForDagger) {
  const Mdp mdp = three_states();
  const DaggerResult result =
      dagger(Context::cpu(), mdp, Policy::deterministic(mdp, {0, 1, 0}),
             {.rounds = 2, .beta = exponential_beta(0), .learner = {slipping}});
  const auto& [cloned, corrected] = std::pair(result.rounds[0], result.rounds[1]);
  EXPECT_EQ(cloned.gap, kEpsilon * kHorizon * kHorizon);
  EXPECT_EQ(corrected.gap, kEpsilon * kHorizon);

  EXPECT_DOUBLE_EQ(cloned.diagnostics.error_on_expert, kEpsilon);
  EXPECT_DOUBLE_EQ(cloned.diagnostics.error_on_learner, kEpsilon * kHorizon);
  EXPECT_DOUBLE_EQ(cloned.diagnostics.unlabelled, kEpsilon * (kHorizon - 1));
  EXPECT_EQ(cloned.diagnostics.occupancy_ratio, std::numeric_limits<double>::infinity());
  EXPECT_DOUBLE_EQ(corrected.diagnostics.error_on_learner, kEpsilon);
  EXPECT_EQ(corrected.diagnostics.unlabelled, 0);
}

/// The diagnostics by their definitions, from the public exact answers.
Diagnostics by_definition(const Mdp& mdp, const Policy& expert, const DaggerResult& result) {
  const bool per_step = result.data.per_step;
  const auto shares = [&](const Policy& policy) {
    std::vector<double> visits =
        occupancy(Context::cpu(), mdp, policy, {.per_step = per_step}).visits;
    double total = 0;
    for (const double visit : visits) total += visit;
    for (double& visit : visits) visit /= total;
    return visits;
  };
  const std::vector<double> experts = shares(expert);
  const std::vector<double> learners = shares(result.policy);
  Diagnostics found{0, 0, 1, 0};
  std::vector<bool> labelled(experts.size());
  for (const LabelCount& entry : result.data.counts)
    labelled[entry.step * mdp.states() + entry.state] = true;
  for (std::uint32_t cell = 0; cell < experts.size(); ++cell) {
    const auto p = expert.probabilities(mdp, cell % mdp.states(), {cell / mdp.states()});
    const auto q = result.policy.probabilities(mdp, cell % mdp.states(), {cell / mdp.states()});
    for (std::size_t action = 0; action < p.size(); ++action) {
      found.error_on_expert += experts[cell] * std::abs(p[action] - q[action]) / 2;
      found.error_on_learner += learners[cell] * std::abs(p[action] - q[action]) / 2;
    }
    if (labelled[cell]) found.unlabelled -= learners[cell];
    if (learners[cell] > 0)
      found.occupancy_ratio = std::max(found.occupancy_ratio, learners[cell] / experts[cell]);
  }
  return found;
}

TEST(Diagnostics, MeetTheirDefinitionsOnRandomModels) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const std::uint32_t steps = seed % 4 == 0 ? 5 : 1;
    Mdp mdp = test::RandomModel{.actions = seed % 3 == 0 ? 3U : 20U,
                                .steps = steps,
                                .starts = 2,
                                .all_available = seed % 5 == 0,
                                .seed = seed}
                  .build();
    if (seed % 4 == 1) mdp = mdp.with_horizon(6);
    if (seed % 4 == 2) mdp = mdp.with_discount(0.8);
    const Expert noisy = Expert::noisy(mdp, test::random_policy(mdp, steps), 0.1);
    const Policy expert = noisy.table().value_or(Policy::uniform());
    const DaggerResult result = dagger(
        Context::cpu(), mdp, expert,
        {.rounds = 1, .envs = 3, .steps = 4, .learner = table_learner({.frequencies = true})});
    if (std::isnan(result.value)) {
      EXPECT_THROW((void)evaluate(Context::cpu(), mdp, result.policy), EndlessEpisode);
      continue;
    }
    const Diagnostics& seen = result.rounds[0].diagnostics;
    const Diagnostics wanted = by_definition(mdp, expert, result);
    EXPECT_NEAR(result.value, evaluate(Context::cpu(), mdp, result.policy).value, 1e-8);
    EXPECT_NEAR(result.expert_value, evaluate(Context::cpu(), mdp, expert).value, 1e-8);
    EXPECT_NEAR(seen.error_on_expert, wanted.error_on_expert, 1e-8);
    EXPECT_NEAR(seen.error_on_learner, wanted.error_on_learner, 1e-8);
    EXPECT_NEAR(seen.unlabelled, wanted.unlabelled, 1e-8);
    EXPECT_NEAR(seen.occupancy_ratio / wanted.occupancy_ratio, 1, 1e-6);
  }
}

TEST(Diagnostics, AnEndlessLearnerLeavesOtherInstancesTheirValues) {
  const auto model = [](bool ends) {
    return MdpBuilder(1, 2).add(0, 0, {1, 0, 1, ends}).add(0, 1, {1, 0, 2, true}).build();
  };
  const Mdp mdp = Mdp::stack(std::vector{model(false), model(true)});
  for (const auto tests : {std::optional<std::uint64_t>(), {10}}) {
    const DaggerResult result = dagger(Context::cpu(), mdp, Policy::deterministic(mdp, {0}),
                                       {.rounds = 1, .steps = 2, .test_episodes = tests});
    EXPECT_THAT(result.values,
                testing::ElementsAre(testing::IsNan(), testing::DoubleNear(1, 1e-9)));
  }
}

TEST(Tightrope, HasTheValuesOfItsClosedForm) {
  const auto uniform_value = [](bool way_back) {
    return evaluate(Context::cpu(), tightrope({.horizon = 3, .actions = 2, .way_back = way_back}),
                    Policy::uniform())
        .value;
  };
  EXPECT_NEAR(uniform_value(true), 0.5 + 0.25 + 0.25, 1e-12);
  EXPECT_NEAR(uniform_value(false), 0.5 + 0.25 + 0.125, 1e-12);
  const Mdp mdp = tightrope({.horizon = 8});
  EXPECT_NEAR(solve(Context::cpu(), mdp).value, 8, 1e-12);
  EXPECT_NEAR(mdp.start()[0], 1.0 / 2001, 1e-15);
}

}  // namespace
}  // namespace rollcast
