#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

// Replays histories through the textbook's updates, in float64.
namespace rollcast {
namespace {

constexpr std::uint32_t kSteps = 400;
constexpr std::uint32_t kActions = 6;
constexpr double kDiscount = 0.8;

const Mdp& model() {
  static const Mdp mdp = garnet({.states = 4, .actions = kActions, .successors = 2})
                             .make_all(Context::reference())
                             .with_discount(kDiscount);
  return mdp;
}

using Rate = std::function<double(double step, double visits)>;

/// Checks Q at the end, and each propensity on the way. No episode ends before `steps`.
void expect_textbook(const OnlineAgent& agent, const Rate& step_size, const Rate& epsilon) {
  const bool sarsa = std::holds_alternative<agents::Sarsa>(agent);
  const Mdp mdp = model().with_horizon(2 * kSteps);
  const LearnResult longer =
      learn(Context::cpu(), mdp, agent, {.runs = 1, .steps = kSteps + 1, .record = true});
  ASSERT_TRUE(longer.history);
  std::vector<double> q(std::size_t{mdp.states()} * kActions);
  std::vector<double> visits(q.size());
  const auto row = [&](std::size_t state) {
    return std::span(q).subspan(state * kActions, kActions);
  };
  const auto expect_propensity = [&](std::uint32_t step) {
    const Transition taken = longer.history->steps.at(step, 0);
    const double best = std::ranges::max(row(taken.state));
    const auto ties = static_cast<double>(std::ranges::count(row(taken.state), best));
    const double greedy =
        row(taken.state)[taken.action] == best ? (1 - epsilon(step, 0)) / ties : 0;
    EXPECT_NEAR(longer.history->propensity.span()[step], greedy + epsilon(step, 0) / kActions, 1e-5)
        << step;
  };
  for (std::uint32_t step = 0; step < kSteps; ++step) {
    const Transition taken = longer.history->steps.at(step, 0);
    const std::uint32_t next_action = longer.history->steps.at(step + 1, 0).action;
    const double future =
        sarsa ? row(taken.next_state)[next_action] : std::ranges::max(row(taken.next_state));
    expect_propensity(sarsa ? step + 1 : step);
    const std::size_t at = std::size_t{taken.state} * kActions + taken.action;
    q[at] += step_size(step, ++visits[at]) * (taken.reward + kDiscount * future - q[at]);
  }
  const LearnResult result = learn(Context::cpu(), mdp, agent, {.runs = 1, .steps = kSteps});
  for (std::size_t i = 0; i < q.size(); ++i) EXPECT_NEAR(result.q_values.at(i), q[i], 1e-5);
}

double progress(double step) { return std::min(step / 300, 1.0); }

TEST(Formulas, QLearningWithLinearSchedules) {
  expect_textbook(
      agents::QLearning{.step_size = {0.9, 0.1, 300}, .epsilon = {1, 0.2, 300}},
      [](double t, double) { return 0.9 - 0.8 * progress(t); },
      [](double t, double) { return 1 - 0.8 * progress(t); });
}

TEST(Formulas, SarsaWithHarmonicAndExponentialSchedules) {
  expect_textbook(
      agents::Sarsa{.step_size = {1, 0.25, 300, Decay::kHarmonic},
                    .epsilon = {0.8, 0.1, 300, Decay::kExponential}},
      [](double t, double) { return 1 / (1 + 3 * progress(t)); },
      [](double t, double) { return 0.8 * std::pow(0.125, progress(t)); });
}

TEST(Formulas, StepSizesThatFallWithTheVisits) {
  expect_textbook(
      agents::QLearning{.step_size = {1}, .epsilon = {0.5}, .power = 0.7},
      [](double, double visits) { return std::pow(visits, -0.7); },
      [](double, double) { return 0.5; });
}

TEST(Formulas, QLearningTendsToTheOptimalQ) {
  const Context context = Context::cpu();
  const LearnResult result =
      learn(context, model(), agents::QLearning{.step_size = {1}, .epsilon = {1}, .power = 0.7},
            {.runs = 1, .steps = 1'000'000});
  const std::vector<double> best = q_values(context, model(), solve(context, model()));
  for (std::size_t i = 0; i < best.size(); ++i) EXPECT_NEAR(result.q_values.at(i), best[i], 0.01);
}

TEST(Formulas, ActionsAreDrawnWithTheirPropensities) {
  constexpr std::uint64_t kRuns = 60'000;
  MdpBuilder builder(1, kActions);
  for (std::uint32_t action = 0; action < kActions; ++action)
    builder.add(0, action, {.reward = -1, .terminal = true});
  const LearnResult result =
      learn(Context::cpu(), builder.build().with_horizon(1), agents::QLearning{.epsilon = {0.3}},
            {.runs = kRuns, .steps = 2, .record = true});
  ASSERT_TRUE(result.history);
  // The first action has disappointed, and the other five tie.
  std::vector<double> shares(kActions);
  for (std::uint64_t run = 0; run < kRuns; ++run) {
    const std::uint32_t first = result.history->steps.at(0, run).action;
    shares[(result.history->steps.at(1, run).action + kActions - first) % kActions] += 1.0 / kRuns;
  }
  EXPECT_THAT(shares,
              testing::Pointwise(testing::DoubleNear(0.006), {0.05, 0.19, 0.19, 0.19, 0.19, 0.19}));
}

}  // namespace
}  // namespace rollcast
