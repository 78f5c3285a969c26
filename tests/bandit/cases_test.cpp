#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/core/bandit/tabular_agent.hpp>
#include <rollcast/rollcast.hpp>

#include "support/chi_squared.hpp"
#include "support/data.hpp"

namespace rollcast {
namespace {

using test::ReferenceData;

PlayResult played(std::string_view bandit, std::string_view agent, const PlayOptions& options) {
  return play(Context::cpu(), open_bandit(bandit), open_agent(agent), options);
}

TEST(Ucb1, HasItsTextbookIndicesAndTriesEveryArmFirst) {
  EXPECT_NEAR(0.6 + core::confidence_after(10.0F) / 3, 1.3153, 1e-4);
  EXPECT_NEAR(core::confidence_after(10.0F), 2.1460, 1e-4);
  for (const char* agent : {"ucb1", "kl-ucb"}) {
    EXPECT_THAT(played("bernoulli:arms=2000", agent, {.runs = 2, .rounds = 2000}).pulls,
                testing::Each(1));
  }
}

TEST(Agents, BreakTiesAtRandom) {
  for (const char* agent :
       {"uniform", "greedy", "epsilon-greedy", "ucb1", "kl-ucb", "thompson", "exp3"}) {
    const PlayResult result = played("bernoulli:means=0/0/0", agent, {.runs = 9000, .rounds = 1});
    std::map<std::size_t, double> seen;
    for (std::size_t i = 0; i < result.pulls.size(); ++i) seen[i % 3] += result.pulls[i];
    EXPECT_TRUE(test::follows(seen, {{0, 3000}, {1, 3000}, {2, 3000}})) << agent;
    EXPECT_EQ(result.curve.back().best_arm_rate, 1);
  }
}

TEST(Regret, PseudoRegretIsOfMeansAndRealisedRegretOfRewards) {
  const PlayResult result = played("bernoulli:means=0.9/0.6", "fixed:arm=1",
                                   {.runs = 101, .rounds = 10, .checkpoints = {4}});
  EXPECT_THAT(result.pseudo_regret, testing::Each(testing::DoubleNear(3, 1e-6)));
  EXPECT_NEAR(result.curve[0].pseudo_regret.mean, 1.2, 1e-6);
  EXPECT_EQ(result.curve[1].best_arm_rate, 0);
  for (std::size_t run = 0; run < 101; ++run)
    EXPECT_NEAR(result.realised_regret[run], 9 - result.reward[run], 1e-6);

  std::vector<double> sorted = result.realised_regret;
  std::ranges::sort(sorted);
  EXPECT_THAT(result.curve[1].realised_regret.quantiles,
              testing::Pointwise(testing::DoubleEq(), {sorted[5], sorted[50], sorted[95]}));
  EXPECT_NEAR(result.curve[1].realised_regret.standard_error, std::sqrt(10 * 0.24 / 101), 0.03);
}

TEST(Regret, PseudoRegretNeverFalls) {
  const PlayResult result =
      played("linear-contextual", "linear-thompson",
             {.runs = 1, .rounds = 300, .checkpoints = even_checkpoints(300, 300)});
  EXPECT_TRUE(std::ranges::is_sorted(
      result.curve, {}, [](const CurvePoint& point) { return point.pseudo_regret.mean; }));
}

TEST(PublishedFigures, SuttonAndBartosTestbed) {
  struct Row {
    const char* agent;
    double reward;
    double best_arm_rate;
  };
  for (const Row& row : {Row{"greedy", 1.03, 0.36},
                         {"epsilon-greedy:epsilon=0.1", 1.37, 0.80},
                         {"epsilon-greedy:epsilon=0.01", 1.31, 0.60}}) {
    const auto curve =
        played("gaussian:arms=10", row.agent, {.runs = 20'000, .checkpoints = {900}}).curve;
    EXPECT_NEAR((curve[1].mean_reward - curve[0].mean_reward) / 100, row.reward, 0.025)
        << row.agent;
    EXPECT_NEAR(curve[1].best_arm_rate, row.best_arm_rate, 0.02) << row.agent;
    EXPECT_NEAR((curve[1].mean_reward + curve[1].realised_regret.mean) / 1000, 1.54, 0.02);
  }
}

TEST(PublishedFigures, ThompsonSamplingInTheTableOfRl2) {
  const auto reward = [](const char* bandit, std::uint32_t rounds) {
    return played(bandit, "thompson", {.runs = 16'384, .rounds = rounds}).curve.back().mean_reward;
  };
  EXPECT_NEAR(reward("bernoulli:arms=5", 100), 74.8, 0.5);
  EXPECT_NEAR(reward("bernoulli:arms=10", 100), 77.0, 0.4);
  EXPECT_NEAR(reward("bernoulli:arms=5", 500), 402, 2.5);
}

TEST(PublishedFigures, RegretOnTwoArmsIsThatOfFloat64) {
  const auto regret = [](const char* agent) {
    return played("bernoulli:means=0.9/0.6", agent, {.runs = 1024, .rounds = 10'000})
        .curve.back()
        .pseudo_regret.mean;
  };
  EXPECT_NEAR(regret("ucb1"), 47.2, 3 * 0.7);
  EXPECT_NEAR(regret("thompson"), 5.6, 3 * 0.23);
}

TEST(LinearAgents, ExploreEnoughForALongTheta) {
  for (const char* agent : {"linucb", "linear-thompson"}) {
    for (const char* bandit :
         {"linear:features=1/0/0/1,theta=2/3", "linear:features=1/0/0/1,theta=2e4/3e4"}) {
      EXPECT_GT(played(bandit, agent, {.runs = 64}).curve.back().best_arm_rate, 0.98)
          << agent << bandit;
    }
  }
}

TEST(TenMillionRounds, LeaveLinUcbSound) {
  const auto curve = played("linear-contextual:arms=2,dim=3,deviation=1", "linucb",
                            {.runs = 1, .rounds = 10'000'000, .checkpoints = {5'000'000}})
                         .curve;
  // Theta is then known to about 1e-3, and a pull is wrong only where the means are that close.
  EXPECT_LT(curve[1].pseudo_regret.mean - curve[0].pseudo_regret.mean, 5);
  EXPECT_GT(curve[1].best_arm_rate, 0.999);
}

TEST(TenMillionRounds, LeaveExp3WithinItsBound) {
  const PlayResult result = played("bernoulli:means=0.5/0.49/0.1", "exp3",
                                   {.runs = 2, .rounds = 10'000'000, .checkpoints = {9'000'000}});
  EXPECT_LT(result.curve[1].pseudo_regret.mean, 2 * std::sqrt(1e7 * 3 * std::log(3)));
  EXPECT_GT(result.curve[1].best_arm_rate, 0.99);
  EXPECT_NEAR(result.curve[1].mean_reward, 5e6, 2e4);
}

TEST_F(ReferenceData, AFixedPolicyOnDigitsEarnsItsAccuracy) {
  Bandit digits = load_classification(data("classification/digits.csv"));
  EXPECT_NEAR(digits.value_of(std::vector{3U}), 0.10183639399, 1e-11);

  // Calls a digit 0 if its centre is lighter than usual, and otherwise 1.
  agents::Fixed policy{std::vector<std::uint32_t>(digits.contexts)};
  double right = 0;
  for (std::size_t row = 0; row < digits.contexts; ++row) {
    policy.arms[row] = digits.features[row * digits.dimension + 36] < 0 ? 0 : 1;
    right += digits.means[row * digits.arms + policy.arms[row]];
  }
  EXPECT_GT(right, 300);
  EXPECT_DOUBLE_EQ(digits.value_of(policy.arms), right / 1797);
  EXPECT_NEAR(play(Context::cpu(), digits, policy, {.runs = 100}).curve.back().mean_reward / 1000,
              right / 1797, 0.005);
  digits.sequence.resize(1797);
  std::ranges::iota(digits.sequence, 0);
  EXPECT_EQ(play(Context::cpu(), digits, policy, {.runs = 1, .rounds = 1797}).reward[0], right);
}

TEST_F(ReferenceData, LinUcbLearnsDigits) {
  const Bandit digits = load_classification(data("classification/digits.csv"));
  const auto curve = play(Context::cpu(), digits, agents::LinUcb{},
                          {.runs = 4, .rounds = 2000, .checkpoints = {1500}})
                         .curve;
  EXPECT_GT(curve[1].best_arm_rate, 0.88);
}

}  // namespace
}  // namespace rollcast
