// Exact answers for policies that go by observations.

#include <cmath>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/occupancy.hpp>
#include <rollcast/simulate.hpp>

#include "../../src/solve/rough_length.hpp"
#include "solve/models.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast::test {
namespace {

constexpr std::uint32_t kListen = 2;
constexpr std::uint32_t kSilence = 2;

/// A tiger is behind door 0 or 1. Opening its door pays -100, the other 10. Listening costs 1, and
/// names its door 85% of the time. States and observations are as many, so that sizes tell nothing.
Mdp tiger() {
  MdpBuilder builder(3, 3);
  builder.observe(3, Names({"left", "right", "silence"}));
  for (const std::uint32_t door : {0, 1}) {
    builder.add_start(door, 0.5, kSilence);
    builder.add(door, door, finish(-100)).add(door, 1 - door, finish(10));
    builder.add(door, kListen,
                {.probability = 0.85, .next_state = door, .reward = -1, .observation = door});
    builder.add(door, kListen,
                {.probability = 0.15, .next_state = door, .reward = -1, .observation = 1 - door});
  }
  return builder.build();
}

Policy by_ear(const std::vector<std::uint32_t>& actions) {
  return Policy::deterministic(tiger(), actions, {.observes = true});
}

TEST(Observing, ListensOnceAndOpensTheOtherDoor) {
  const Policy policy = by_ear({1, 0, kListen});
  for (const Mdp& mdp : each_objective(tiger())) {
    const double discount = mdp.discount();
    const double expected = -1 + discount * (0.85 * 10 - 0.15 * 100);
    const Values values = evaluated(mdp, policy);
    EXPECT_NEAR(values.value, expected, values.error_bound);
    EXPECT_NEAR(values.seeing(0, 0), 10, 1e-8);
    EXPECT_NEAR(values.seeing(0, 1), -100, 1e-7);
    EXPECT_TRUE(std::isnan(values.seeing(2, 0)));
    EXPECT_NEAR(suboptimality(kReference, mdp, policy).value, 10 - expected, 1e-7);
    EXPECT_NEAR(expected_length(kReference, mdp, policy).value, 2, 1e-9);
    const Occupancy found = occupancy(kReference, mdp, policy);
    const auto each = testing::DoubleNear((1 + discount) / 2, found.error_bound);
    EXPECT_THAT(found.visits, testing::ElementsAre(each, each, 0));
  }
  EXPECT_NEAR(exact::rough_length(tiger(), policy), 2, 1e-9);
}

TEST(Observing, NamesTheStartOfAnEndlessEpisode) {
  const Policy deaf = by_ear({kListen, kListen, kListen});
  const auto refused = IsRefused("state 0 with observation silence", "never end");
  EXPECT_THAT([&] { (void)evaluated(tiger(), deaf); }, refused);
  EXPECT_THAT([&] { (void)occupancy(kReference, tiger(), deaf); }, refused);
  EXPECT_THAT([&] { (void)estimate(kReference, tiger(), deaf); }, refused);
  EXPECT_TRUE(std::isinf(expected_length(kReference, tiger(), deaf).value));
}

TEST(Observing, ValuesAreNotMistakenForThoseOfStates) {
  const Values values = evaluated(tiger(), by_ear({1, 0, kListen}));
  EXPECT_THAT([&] { (void)values.of(0); }, IsRefused("seeing"));
  EXPECT_THAT([&] { (void)q_values(kReference, tiger(), values); }, IsRefused("observes"));
  EXPECT_THAT([&] { (void)values.seeing(0, 3); }, IsRefused("observation 3"));
  EXPECT_EQ(solved(tiger()).seeing(0, 1), 10);
}

void expect_sampled_return(const Mdp& mdp, const Policy& policy) {
  const Estimate sampled = estimate(Context::cpu(1), mdp, policy, {.episodes = 60'000});
  EXPECT_NEAR(evaluated(mdp, policy).value, sampled.mean_return, 4 * sampled.standard_error);
  if (mdp.discount() < 1) return;
  EXPECT_NEAR(expected_length(kReference, mdp, policy).value, sampled.mean_length,
              0.02 * sampled.mean_length);
}

TEST(Observing, MatchesSamplingInRandomModels) {
  const Mdp batch = random_batch({.starts = 5, .observations = 4}, 3);
  for (const Mdp& mdp : each_objective(batch)) {
    expect_sampled_return(mdp, random_observing_policy(mdp));
  }
  const Mdp stepped = random_batch({.steps = 5, .starts = 5, .observations = 4}, 2);
  expect_sampled_return(stepped.with_horizon(3), random_observing_policy(stepped, 5));

  std::vector<std::uint32_t> actions(std::size_t{3} * 6 * 4);
  for (std::uint32_t i = 0; i < actions.size(); ++i) actions[i] = i * i / 7 % 3;
  const Mdp brief = batch.with_horizon(6);
  expect_sampled_return(brief, Policy::deterministic(brief, actions, {6, 3, true}));
}

TEST(Observing, GivesAnInstanceTheSameBitsAloneAndInABatch) {
  for (const Mdp& mdp : each_objective(random_batch({.observations = 6}, 3))) {
    const Policy policy = random_observing_policy(mdp);
    EXPECT_EQ(evaluated(mdp, policy).instance_values[2], evaluated(mdp.slice(2), policy).value);
  }
}

}  // namespace
}  // namespace rollcast::test
