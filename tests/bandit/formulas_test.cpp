// Follows recorded runs with each agent's formula in float64.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/rollcast.hpp>

namespace rollcast {
namespace {

using Numbers = std::vector<double>;

/// What an agent has seen in one context.
struct Past {
  Numbers pulls;
  Numbers sums;
  Numbers losses;  ///< Each over its propensity.

  [[nodiscard]] double time() const { return std::reduce(pulls.begin(), pulls.end()); }
};

/// Calls `check(past, arm, propensity)` before each pull of one run.
void follow(const Bandit& bandit, const Agent& agent,
            const std::function<void(const Past&, std::uint32_t, double)>& check) {
  const PlayResult result =
      play(Context::cpu(), bandit, agent, {.runs = 1, .rounds = 600, .record = true});
  ASSERT_TRUE(result.history);
  const BanditHistory& history = *result.history;
  std::vector<Past> pasts(bandit.contexts,
                          {Numbers(bandit.arms), Numbers(bandit.arms), Numbers(bandit.arms)});
  for (std::uint32_t round = 0; round < history.rounds; ++round) {
    Past& past = pasts[bandit.contexts > 1 ? history.context.span()[round] : 0];
    const std::uint32_t arm = history.arm.span()[round];
    const double propensity = history.propensity.span()[round];
    check(past, arm, propensity);
    ++past.pulls[arm];
    past.sums[arm] += history.reward.span()[round];
    past.losses[arm] += (1 - history.reward.span()[round]) / propensity;
  }
}

/// `index(mean, pulls, time)` is that of an arm that has been tried.
void expect_highest(const Bandit& bandit, const Agent& agent,
                    const std::function<double(double, double, double)>& index) {
  follow(bandit, agent, [&](const Past& past, std::uint32_t arm, double /*propensity*/) {
    const auto of = [&](std::uint32_t a) {
      return past.pulls[a] > 0 ? index(past.sums[a] / past.pulls[a], past.pulls[a], past.time())
                               : 1e9;
    };
    for (std::uint32_t other = 0; other < bandit.arms; ++other)
      EXPECT_LE(of(other), of(arm) + 2e-5);
  });
}

TEST(Formulas, Ucb1) {
  for (const Bandit& bandit :
       {Bandit{.arms = 5}, Bandit{.arms = 3, .contexts = 4, .deviation = 3}}) {
    const double c = bandit.deviation.value_or(1);
    expect_highest(bandit, agents::Ucb1{}, [c](double mean, double n, double t) {
      return mean + c * std::sqrt(2 * std::log(t) / n);
    });
  }
}

TEST(Formulas, KlUcb) {
  expect_highest(
      {.arms = 4, .means = {0, 0.5, 0.8, 0.95}}, agents::KlUcb{}, [](double p, double n, double t) {
        const auto part = [](double a, double b) { return a > 0 ? a * std::log(a / b) : 0; };
        double q = p;
        for (int bit = 1; bit < 40; ++bit) {
          const double next = q + std::ldexp(1 - p, -bit);
          if (n * (part(p, next) + part(1 - p, 1 - next)) <= std::log(t)) q = next;
        }
        return q;
      });
}

TEST(Formulas, EpsilonGreedy) {
  int explored = 0;
  follow({.arms = 4, .contexts = 3}, agents::EpsilonGreedy{0.2, 0.5},
         [&](const Past& past, std::uint32_t arm, double propensity) {
           Numbers means;
           for (std::size_t a = 0; a < 4; ++a)
             means.push_back(past.pulls[a] > 0 ? past.sums[a] / past.pulls[a] : 0.5);
           const double top = std::ranges::max(means);
           explored += means[arm] < top ? 1 : 0;
           EXPECT_NEAR(
               propensity,
               0.05 + (means[arm] == top ? 0.8 / static_cast<double>(std::ranges::count(means, top))
                                         : 0),
               1e-6);
         });
  EXPECT_NEAR(explored, 600 * 0.15, 35);
}

TEST(Formulas, Exp3) {
  for (const agents::Exp3& agent : {agents::Exp3{}, {0.05, 0.1}}) {
    follow({.arms = 5, .contexts = 2, .sequence = {0, 1, 1}}, agent,
           [&](const Past& past, std::uint32_t arm, double propensity) {
             const double eta =
                 agent.eta.value_or(std::sqrt(std::log(5) / (5 * (past.time() + 1))));
             double total = 0;
             for (const double loss : past.losses)
               total += std::exp(eta * (past.losses[arm] - loss));
             EXPECT_NEAR(propensity, (1 - agent.gamma) / total + agent.gamma / 5, 1e-5);
           });
  }
}

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// A ridge regression, by Sherman and Morrison's formula.
struct Ridge {
  std::vector<Numbers> inverse;
  Numbers moments;

  Ridge(std::size_t dimension, double ridge)
      : inverse(dimension, Numbers(dimension)), moments(dimension) {
    for (std::size_t i = 0; i < dimension; ++i) inverse[i][i] = 1 / ridge;
  }

  [[nodiscard]] Numbers solve(const Numbers& x) const {
    Numbers solved;
    for (const Numbers& row : inverse) solved.push_back(dot(row, x));
    return solved;
  }

  void add(const Numbers& x, double reward) {
    const Numbers u = solve(x);
    for (std::size_t i = 0; i < x.size(); ++i) {
      moments[i] += reward * x[i];
      for (std::size_t j = 0; j < x.size(); ++j) inverse[i][j] -= u[i] * u[j] / (1 + dot(u, x));
    }
  }
};

/// Calls `check(model, features, arm)` before each pull of one run, with functions of an arm.
template <class Check>
void follow_linear(const Bandit& bandit, const Agent& agent, std::uint32_t rounds,
                   const Check& check) {
  const PlayResult result =
      play(Context::cpu(), bandit, agent, {.runs = 1, .rounds = rounds, .record = true});
  ASSERT_TRUE(result.history);
  BanditStepper replay(Context::cpu(), bandit);
  std::vector<Ridge> models(bandit.arms, Ridge(bandit.dimension, 2));
  const auto model = [&](std::uint32_t arm) -> Ridge& { return models[bandit.linear ? 0 : arm]; };
  const auto features = [&](std::uint32_t arm) {
    const auto own = replay.current().features.span().subspan(
        bandit.linear ? arm * bandit.dimension : 0, bandit.dimension);
    return Numbers(own.begin(), own.end());
  };
  for (const std::uint32_t arm : result.history->arm.span()) {
    check(model, features, arm);
    const Numbers x = features(arm);
    model(arm).add(x, replay.step(std::vector{arm}).reward.span()[0]);
  }
}

Bandit two_classes() {
  return Bandit::classification(Numbers{0, 1, 2, 1, 5, 3, 1, 4}, std::vector{0U, 1U, 1U, 0U}, 2);
}

TEST(Formulas, LinUcb) {
  for (const Bandit& bandit :
       {Bandit::with_new_features(5, 6), Bandit::with_fixed_features(3, 64), two_classes()}) {
    follow_linear(bandit, agents::LinUcb{0.7, 2}, 150,
                  [&](const auto& model, const auto& features, std::uint32_t arm) {
                    const auto bound = [&](std::uint32_t a) {
                      const Numbers solved = model(a).solve(features(a));
                      return dot(solved, model(a).moments) +
                             0.7 * std::sqrt(dot(solved, features(a)));
                    };
                    for (std::uint32_t other = 0; other < bandit.arms; ++other)
                      EXPECT_LE(bound(other), bound(arm) + 1e-5);
                  });
  }
}

TEST(Formulas, LinearThompsonPullsAnArmAsOftenAsItsPosteriorSays) {
  for (const Bandit& bandit : {Bandit::with_new_features(2, 4), two_classes()}) {
    // Of the likelier arm: its pulls less their expectation, and the variance of that.
    double excess = 0;
    double variance = 0;
    follow_linear(bandit, agents::LinearThompson{20, 2}, 4000,
                  [&](const auto& model, const auto& features, std::uint32_t arm) {
                    const auto covariance = [&](std::uint32_t a, std::uint32_t b) {
                      return dot(model(a).solve(features(a)), features(b));
                    };
                    const auto mean = [&](std::uint32_t a) {
                      return dot(model(a).solve(features(a)), model(a).moments);
                    };
                    const double spread = covariance(0, 0) + covariance(1, 1) -
                                          (bandit.linear ? 2 * covariance(0, 1) : 0);
                    const double lead = (mean(0) - mean(1)) / (20 * std::sqrt(spread));
                    const double chance = std::erfc(-std::abs(lead) / std::numbers::sqrt2) / 2;
                    excess += ((arm == 0) == (lead >= 0) ? 1 : 0) - chance;
                    variance += chance * (1 - chance);
                  });
    EXPECT_GT(variance, 100);
    EXPECT_LT(std::abs(excess), 4 * std::sqrt(variance));
  }
}

TEST(Formulas, ThompsonPullsAnArmAsOftenAsItsPosteriorSays) {
  // After one pull, that arm is Beta(2, 1) or Beta(1, 2), and the others are uniform.
  for (const std::uint32_t arms : {2, 5, 30}) {
    for (const double mean : {0.0, 1.0}) {
      constexpr std::uint32_t kRuns = 200'000;
      const PlayResult result = play(Context::cpu(), {.arms = arms, .means = Numbers(arms, mean)},
                                     agents::Thompson{}, {.runs = kRuns, .rounds = 2});
      const double chance = 2.0 / (arms + 1) / (mean == 1 ? 1 : arms);
      EXPECT_NEAR(static_cast<double>(std::ranges::count(result.pulls, 2U)), kRuns * chance,
                  4 * std::sqrt(kRuns * chance * (1 - chance)))
          << arms << " arms that pay " << mean;
    }
  }
}

TEST(Formulas, ThompsonSuitsGaussianRewardsOfAnySize) {
  // After a pull each, the two draws differ by N(1, 2 + 2).
  const Bandit bandit{.arms = 2, .deviation = 1, .means = {-500, -501}};
  const auto curve = play(Context::cpu(), bandit, agents::Thompson{},
                          {.runs = 40'000, .rounds = 3, .checkpoints = {2}})
                         .curve;
  EXPECT_EQ(curve[0].best_arm_rate, 0.5);
  EXPECT_NEAR(curve[1].best_arm_rate, std::erfc(-0.5 / std::numbers::sqrt2) / 2, 0.01);
}

}  // namespace
}  // namespace rollcast
