// Exact answers have the reference's bits on every back end, whichever team finds them.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/envs.hpp>
#include <rollcast/occupancy.hpp>
#include <rollcast/solve.hpp>

#include "parity/back_ends.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

ROLLCAST_ON_EVERY_BACK_END(ExactAnswers);

const Context kReference = Context::reference();

void expect_same(const Values& found, const Values& expected) {
  EXPECT_EQ(found.state_values, expected.state_values);
  EXPECT_EQ(found.instance_values, expected.instance_values);
  EXPECT_EQ(found.value, expected.value);
  EXPECT_EQ(found.error_bound, expected.error_bound);
  EXPECT_EQ(found.state_error_bound, expected.state_error_bound);
}

std::vector<std::uint32_t> labels_of(const Solution& solution) {
  const std::uint32_t* rules = solution.policy.view().rules;
  return {rules, rules + solution.state_values.size()};
}

void expect_same_solution(const Context& context, const Mdp& mdp) {
  const Solution found = solve(context, mdp);
  const Solution expected = solve(kReference, mdp);
  expect_same(found, expected);
  EXPECT_EQ(labels_of(found), labels_of(expected));
  EXPECT_EQ(found.backend, context.backend());
}

void expect_same_visits(const Context& context, const Mdp& mdp, const Policy& policy,
                        const OccupancyOptions& options = {}) {
  const Occupancy found = occupancy(context, mdp, policy, options);
  const Occupancy expected = occupancy(kReference, mdp, policy, options);
  EXPECT_EQ(found.visits, expected.visits);
  EXPECT_EQ(found.error_bound, expected.error_bound);
  EXPECT_EQ(found.backend, context.backend());
}

void expect_same_answers(const Context& context, const Mdp& mdp, const Policy& policy) {
  expect_same_solution(context, mdp);
  expect_same(evaluate(context, mdp, policy), evaluate(kReference, mdp, policy));
  expect_same_visits(context, mdp, policy);
}

/// Uneven rows, unavailable actions, endings and several starts.
Mdp ragged_pair(std::uint32_t states, std::uint32_t steps = 1) {
  test::RandomModel shape{.states = states, .steps = steps, .starts = 3, .all_available = false};
  const Mdp first = shape.build();
  shape.seed = 2;
  return Mdp::stack(std::array{first, shape.build()});
}

/// `states` with `width` outcomes each. The last is a trap that no state needs to enter.
Mdp with_a_trap(std::uint32_t states, std::uint32_t width) {
  MdpBuilder builder(states, 2);
  const std::uint32_t trap = states - 1;
  for (std::uint32_t state = 0; state < trap; ++state) {
    builder.add(state, 0, {.next_state = trap});
    for (std::uint32_t i = 0; i < width; ++i) {
      builder.add(state, 1, {1.0 / width, (state * state + i) % trap, state % 7 + 0.5 * i});
    }
  }
  return builder.add(trap, 0, {.next_state = trap, .reward = -1e15}).build();
}

TEST_P(ExactAnswers, AgreeWithADiscount) {
  expect_same_answers(context(), ragged_pair(40).with_discount(0.8), Policy::uniform());
}

TEST_P(ExactAnswers, AgreeOverAHorizonWithTablesForEachStep) {
  const Mdp mdp = ragged_pair(7, 3).with_discount(0.9);
  expect_same_answers(context(), mdp, Policy::uniform());
  const Policy best = solve(kReference, mdp).policy;
  expect_same(expected_length(context(), mdp, best), expected_length(kReference, mdp, best));
  expect_same_visits(context(), mdp.with_horizon(2), best, {.per_step = true});
  EXPECT_EQ(suboptimality(context(), mdp, Policy::uniform()).instance_values,
            suboptimality(kReference, mdp, Policy::uniform()).instance_values);
}

TEST_P(ExactAnswers, AgreeForAPolicyThatObserves) {
  const Mdp mdp =
      test::random_batch({.states = 4, .starts = 9, .observations = 3}, 2).with_horizon(3);
  const Policy policy = test::random_observing_policy(mdp, 3);
  EXPECT_EQ(evaluate(context(), mdp, policy).instance_values,
            evaluate(kReference, mdp, policy).instance_values);
  expect_same_visits(context(), mdp, policy, {.per_step = true});
  expect_same_visits(context(), mdp, Policy::uniform());
}

TEST_P(ExactAnswers, AgreeWhereActionsTie) {
  expect_same_solution(context(), frozenlake().with_horizon(8));
  expect_same_solution(context(), gridworld().with_discount(0.5));
  MdpBuilder builder(2, 3);
  for (const std::uint32_t state : {0, 1}) {
    builder.add(state, 0, {.reward = 0.3 - 1e-8}).add(state, 1, {.reward = 0.3});
    builder.add(state, 2, {.reward = 0.1 + 0.2});
  }
  const Mdp rounded = builder.build().with_discount(0.25);
  const Solution best = solve(context(), rounded);
  EXPECT_THAT(labels_of(best), testing::Each(1));
  EXPECT_THAT(optimal_action_mask(context(), rounded, best),
              testing::ElementsAre(0, 1, 1, 0, 1, 1));
}

TEST_P(ExactAnswers, AgreeWhereEachStateNeedsItsOwnErrorBound) {
  const Mdp mdp = with_a_trap(5, 2);
  const Policy best = solve(kReference, mdp.with_discount(0.3)).policy;
  expect_same_answers(context(), mdp.with_discount(0.3), best);
  expect_same_answers(context(), mdp.with_horizon(3), best);
}

TEST_P(ExactAnswers, AgreeOnBatchesOfEveryShape) {
  // On the host these fill groups of states or not, need padding or not, and are too ragged to
  // pack.
  const std::uint32_t seeds = context().backend() == Backend::kCuda ? 1 : 12;
  const std::array models{
      garnet({.states = 19, .actions = 3, .successors = 2}, {seeds}).make_all(kReference),
      garnet({.states = 8, .actions = 1, .successors = 8}, {seeds}).make_all(kReference),
      test::random_batch({.states = 9, .widest_row = 40, .all_available = false}, 2 * seeds),
      test::random_batch({.states = 16, .widest_row = 7}, seeds)};
  for (const Mdp& mdp : models) {
    expect_same_solution(context(), mdp.with_discount(seeds > 1 ? 0.95 : 0.2));
    expect_same_solution(context(), mdp.with_horizon(seeds > 1 ? 7 : 3).with_discount(0.5));
  }
}

TEST_P(ExactAnswers, AgreeWhereThreadsShareThePiecesOfAModel) {
  if (context().backend() == Backend::kCuda) return;  // The emulator would take minutes.
  const Mdp mdp = garnet({.states = 70'001, .actions = 2, .successors = 2}).make_all(kReference);
  expect_same_solution(context(), mdp.with_discount(0.5));
  expect_same_solution(context(), mdp.with_horizon(6));
}

TEST_P(ExactAnswers, AgreeOnActionTables) {
  for (const Mdp& mdp : {ragged_pair(9, 2), ragged_pair(9).with_discount(0.5)}) {
    const Solution best = solve(kReference, mdp);
    EXPECT_EQ(q_values(context(), mdp, best), q_values(kReference, mdp, best));
    EXPECT_EQ(optimal_action_mask(context(), mdp, best),
              optimal_action_mask(kReference, mdp, best));
  }
}

TEST_P(ExactAnswers, AgreeWhenOneModelTakesTheWholeBackEnd) {
  const Mdp mdp = with_a_trap(40, 900);
  const Policy best = solve(kReference, mdp.with_discount(0.001)).policy;
  expect_same_answers(context(), mdp.with_horizon(2), best);
  expect_same_answers(context(), mdp.with_discount(0.001), best);
}

TEST(ManyThreads, ShareOneModelWithoutChangingItsBits) {
  const Mdp mdp = garnet({.states = 2100}).make_all(kReference);
  expect_same_answers(Context::cpu(5), mdp.with_discount(0.5), Policy::uniform());
  expect_same_answers(Context::cpu(5), mdp.with_horizon(3),
                      solve(kReference, mdp.with_horizon(3)).policy);
}

TEST_P(ExactAnswers, AgreeWhenTheValuesOutgrowSharedMemory) {
  const Mdp mdp =
      garnet({.states = 7000, .actions = 4, .successors = 1}).with_horizon(2).make_all(kReference);
  expect_same_solution(context(), mdp);
  expect_same_visits(context(), mdp, Policy::uniform());
}

TEST_P(ExactAnswers, AgreeWhenALongSolveIsCutIntoLaunches) {
  const Mdp mdp = ragged_pair(3).with_horizon(90);
  expect_same_solution(context(), mdp);
  expect_same_visits(context(), mdp, Policy::uniform());
}

TEST_P(ExactAnswers, GiveAGeneratedInstanceTheSameBitsAloneAndInABatch) {
  const Family family =
      garnet({.states = 10}, {.count = 3, .first = (1ULL << 32) - 1}).with_discount(0.7);
  const Solution together = solve(context(), family.make_all(context()));
  const Solution alone = solve(kReference, family.make(kReference, 2, 1));
  EXPECT_EQ(together.instance_values[2], alone.value);
  EXPECT_THAT(std::span(together.state_values).subspan(20),
              testing::ElementsAreArray(alone.state_values));
}

TEST_P(ExactAnswers, LeaveTheTotalRewardToTheHost) {
  const Mdp mdp = frozenlake().with_horizon({});
  const Solution found = solve(context(), mdp);
  expect_same(found, solve(kReference, mdp));
  EXPECT_NE(found.backend, Backend::kCuda);
}

}  // namespace
}  // namespace rollcast
