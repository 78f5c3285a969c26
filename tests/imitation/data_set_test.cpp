#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::ElementsAre;

/// Action a leads to state a, and pays 10 + a.
Mdp fork() {
  MdpBuilder builder(2, 2);
  for (const std::uint32_t state : {0, 1})
    builder.add(state, 0, {1, 0, 10}).add(state, 1, {1, 1, 11});
  return builder.build().with_horizon(2);
}

Policy always(std::uint32_t action) { return Policy::deterministic(fork(), {action, action}); }

double share_of(const DataSet& data, const auto& holds) {
  return static_cast<double>(std::ranges::count_if(data.trajectories, holds)) /
         static_cast<double>(data.trajectories.size());
}

TEST(DataSet, KeepsTheLabelApartFromWhatWasDone) {
  const DataSet data =
      dagger(Context::cpu(), fork(), always(0),
             {.rounds = 2, .envs = 1, .first_policy = always(1), .keep_trajectories = true})
          .data;
  EXPECT_THAT(data.trajectories,
              ElementsAre(Demonstration{.label = 0, .action = 1, .reward = 11, .next_state = 1},
                          Demonstration{.step = 1,
                                        .state = 1,
                                        .label = 0,
                                        .action = 1,
                                        .reward = 11,
                                        .next_state = 1,
                                        .truncated = true},
                          Demonstration{.round = 1, .reward = 10},
                          Demonstration{.round = 1, .step = 1, .reward = 10, .truncated = true}));
  EXPECT_THAT(data.counts, ElementsAre(LabelCount{.count = 3}, LabelCount{.state = 1}));
}

TEST(DataSet, TheCoinTheLabelAndTheActionAreSeparateDraws) {
  const Policy expert = Policy::stochastic(fork(), std::vector{0.7, 0.3, 0.7, 0.3});
  const DataSet data =
      dagger(Context::cpu(), fork(), expert,
             {.rounds = 1, .envs = 20'000, .beta = constant_beta(0.25), .keep_trajectories = true})
          .data;
  constexpr double kFourErrors = 4 * 0.5 / 200;
  using Step = const Demonstration&;
  EXPECT_NEAR(share_of(data, [](Step d) { return d.label == 0; }), 0.7, kFourErrors);
  EXPECT_NEAR(share_of(data, [](Step d) { return d.expert_acted && d.label == 0; }), 0.25 * 0.7,
              kFourErrors);
  EXPECT_NEAR(
      share_of(data, [](Step d) { return !d.expert_acted && d.label == 0 && d.action == 0; }),
      0.75 * 0.7 * 0.5, kFourErrors);
  EXPECT_EQ(share_of(data, [](Step d) { return d.expert_acted && d.action != d.label; }), 0);
}

TEST(DataSet, AtBetaOneHasTheExpertsStateDistribution) {
  const Mdp mdp = test::RandomModel{.starts = 3, .all_available = false}.build().with_horizon(5);
  const Policy expert = test::random_policy(mdp, 5);
  constexpr double kEpisodes = 200'000;
  const DataSet data = clone(Context::cpu(), mdp, expert, {.episodes = 200'000}).data;
  const Occupancy exact = occupancy(Context::cpu(), mdp, expert, {.per_step = true});
  double covered = 0;
  for (const LabelCount& entry : data.counts) {
    const double chance = exact.of(entry.state, {entry.step}) *
                          expert.probabilities(mdp, entry.state, {entry.step})[entry.label];
    EXPECT_NEAR(static_cast<double>(entry.count) / kEpisodes, chance,
                4.5 * std::sqrt(chance / kEpisodes));
    covered += chance;
  }
  EXPECT_NEAR(covered, std::reduce(exact.visits.begin(), exact.visits.end()), 1e-4);
}

TEST(DataSet, KeepsTheStepsOfAUniformExpertWhereTheyOfferOtherActions) {
  const Mdp mdp = MdpBuilder(1, 2, 2).add(0, 0, {1, 0}, 0).add(0, 1, {1, 0}, 1).build();
  const DataSet data = clone(Context::cpu(), mdp, Policy::uniform(), {.episodes = 1}).data;
  EXPECT_THAT(data.counts, ElementsAre(LabelCount{}, LabelCount{.step = 1, .label = 1}));
  EXPECT_EQ(clone(Context::cpu(), mdp, data).shape().steps, 2);
}

TEST(DataSet, IsOfTrueStatesInAModelWithObservations) {
  const Mdp mdp =
      test::RandomModel{.starts = 3, .observations = 2, .noisy = true}.build().with_horizon(4);
  const DaggerResult result =
      dagger(Context::cpu(), mdp, Expert::optimal(Context::cpu(), mdp), {.beta = linear_beta(3)});
  EXPECT_NEAR(result.value, result.expert_value, 1e-12);
}

TEST(DataSet, CountsDoNotGrowWithTheSteps) {
  const DataSet data = dagger(Context::cpu(), fork(), always(0), {.rounds = 3, .steps = 1000}).data;
  EXPECT_EQ(data.labels(), 3 * 1024 * 1000);
  EXPECT_EQ(data.counts.size(), 2);
  EXPECT_TRUE(data.trajectories.empty());
}

TEST(DataSet, IsClonedInAnyOrderAndRefusedIfItDoesNotFit) {
  const auto cloned = [](const DataSet& data) { return clone(Context::cpu(), fork(), data); };
  const Policy policy = cloned({.counts = {{.state = 1, .label = 1},
                                           {.state = 1, .label = 0, .count = 2},
                                           {.repeat = 4, .state = 1, .label = 1, .count = 2}}});
  EXPECT_THAT(policy.probabilities(fork(), 0), ElementsAre(0.5, 0.5));
  EXPECT_THAT(policy.probabilities(fork(), 1), ElementsAre(0, 1));
  EXPECT_THAT([&] { return cloned({.counts = {{.state = 2}}}); },
              IsRefused("state 2 is out of range"));
  EXPECT_THAT([&] { return cloned({.counts = {{.label = 2}}}); },
              IsRefused("label of state 0 is 2"));
  EXPECT_THAT([&] { return cloned({.counts = {{.step = 1}}}); }, IsRefused("per_step"));
  EXPECT_THAT([&] { return cloned({true, {{.step = 2}}}); }, IsRefused("step 2 is out of range"));
  EXPECT_THAT([&] { return cloned({.counts = {{.label = kUnlabelled}}}); },
              IsRefused("without a label"));
}

class SavedRun : public test::Files {
 protected:
  const Mdp mdp_ = test::random_batch({.all_available = false}, 1).with_horizon(6);
  const Policy expert_ = test::random_policy(mdp_, 6);
  const DaggerOptions options_{.rounds = 5,
                               .envs = 3,
                               .beta = exponential_beta(0.5),
                               .learner = table_learner({.frequencies = true}),
                               .repeats = 3,
                               .keep_trajectories = true};
};

TEST_F(SavedRun, GoesOnToTheSameResult) {
  const DaggerResult whole = dagger(Context::cpu(), mdp_, expert_, options_);
  Dagger first(Context::reference(), mdp_, expert_, options_);
  for (int round = 0; round < 3; ++round) {
    DataSet collected = first.collect();
    first.label(collected);
    first.aggregate(collected);
    EXPECT_THAT([&] { first.save(path("run.npz")); }, IsRefused("under way"));
    first.fit();
  }
  first.save(path("run.npz"));
  EXPECT_EQ(load_data_set(path("run.npz"), mdp_), first.data());
  EXPECT_THAT([&] { return load_data_set(path("run.npz"), fork()); },
              IsRefused("states is 12, and the model's is 2"));

  Dagger second(Context::cpu(), mdp_, expert_, options_);
  second.resume(path("run.npz"));
  while (second.rounds().size() < 5) second.run_round();
  const DaggerResult resumed = second.result();
  EXPECT_EQ(resumed.digest, whole.digest);
  EXPECT_EQ(resumed.data, whole.data);
  EXPECT_EQ(resumed.policies, whole.policies);
  EXPECT_EQ(resumed.values, whole.values);
  EXPECT_EQ(resumed.best_rounds, whole.best_rounds);
  EXPECT_EQ(resumed.queries, whole.queries);
  EXPECT_EQ(resumed.rounds[1].diagnostics.error_on_learner,
            whole.rounds[1].diagnostics.error_on_learner);
}

TEST_F(SavedRun, IsRefusedByAnotherRun) {
  DaggerOptions options = options_;
  options.checkpoint = path("run.npz");
  static_cast<void>(dagger(Context::cpu(), mdp_, expert_, options));
  const std::string saved = read("run.npz");
  EXPECT_THAT([&] { return dagger(Context::cpu(), mdp_.with_discount(0.9), expert_, options); },
              IsRefused("run.npz", "another model"));
  EXPECT_THAT([&] { return dagger(Context::cpu(), mdp_, Policy::uniform(), options); },
              IsRefused("another expert"));
  options.beta = constant_beta(1);
  EXPECT_THAT([&] { return dagger(Context::cpu(), mdp_, expert_, options); },
              IsRefused("beta was 0.5 in round 1"));
  EXPECT_EQ(read("run.npz"), saved);
  save_mdp(options.checkpoint, mdp_);
  EXPECT_THAT([&] { return dagger(Context::cpu(), mdp_, expert_, options); },
              IsRefused("not a saved run"));
}

}  // namespace
}  // namespace rollcast
