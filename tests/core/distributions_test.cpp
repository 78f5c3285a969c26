#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <utility>

#include <gtest/gtest.h>

#include <rollcast/core/bandit/beta_trial.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/philox.hpp>

#include "support/chi_squared.hpp"

namespace rollcast::core {
namespace {

constexpr std::uint32_t kDraws = 60'000;

Quad<std::uint32_t> block(std::uint32_t number, std::uint32_t attempt = 0) {
  static const PhiloxKey key = PhiloxKey::from_seed(5);
  return philox(key, Quad<std::uint32_t>{{number, attempt, 0, 0}});
}

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

/// `draw(i)` is a point of the unit square, which should be uniform.
template <class Draw>
testing::AssertionResult fills_square(int columns, int rows, const Draw& draw) {
  std::map<int, double> seen;
  std::map<int, double> expected;
  for (int cell = 0; cell < columns * rows; ++cell) expected[cell] = 1.0 * kDraws / columns / rows;
  for (std::uint32_t i = 0; i < kDraws; ++i) {
    const auto [x, y] = draw(i);
    ++seen[std::min(static_cast<int>(x * columns), columns - 1) * rows +
           static_cast<int>(y * rows)];
  }
  return test::follows(seen, expected);
}

BetaTrial<std::uint32_t> trial_of(float alpha, float beta, const Quad<std::uint32_t>& words) {
  return {spread_of_shape(alpha), spread_of_shape(beta), words.word[0], words.word[1]};
}

double beta_draw(float alpha, float beta, std::uint32_t number) {
  for (std::uint32_t attempt = 0;; ++attempt) {
    const Quad<std::uint32_t> words = block(number, attempt);
    const auto trial = trial_of(alpha, beta, words);
    if (trial.passes(words.word[2])) return trial.odds() / (1.0 + trial.odds());
  }
}

/// For whole shapes: the chance of `alpha` successes or more in `alpha` + `beta` - 1 trials.
double beta_cdf(int alpha, int beta, double x) {
  const int trials = alpha + beta - 1;
  double below = 0;
  double term = std::pow(1 - x, trials);
  for (int k = 0; k < alpha; ++k)
    below += std::exchange(term, term * (trials - k) / (k + 1) * x / (1 - x));
  return 1 - below;
}

TEST(Maths, Float32ExpIsRightToRounding) {
  for (int i = -8700; i <= 8800; ++i) {
    const float x = static_cast<float>(i) / 100;
    EXPECT_NEAR(exp_of(x) / std::exp(double{x}), 1, 2e-7) << x;
  }
  EXPECT_EQ(exp_of(0.0F), 1);
  EXPECT_EQ(exp_of(-kHuge), exp_of(-87.0F));
}

TEST(Distributions, ACoinIsExactAtItsEnds) {
  for (const std::uint32_t word : {0U, ~0U}) {
    EXPECT_FALSE(coin_from(word, 0.0F));
    EXPECT_TRUE(coin_from(word, 1.0F));
    EXPECT_GT(uniform_from(word) * (1 - uniform_from(word)), 0);
  }
}

TEST(Distributions, APairOfNormalsIsIndependentAndNormal) {
  EXPECT_TRUE(fills_square(16, 16, [](std::uint32_t i) {
    const Pair<float> pair = normal_pair(block(i).word[0], block(i).word[1]);
    return std::pair(normal_cdf(pair.first), normal_cdf(pair.second));
  }));
}

TEST(Distributions, BetaDrawsFollowTheirLaw) {
  for (const auto& [alpha, beta] : {std::pair(1, 1), {2, 1}, {2, 3}, {12, 7}, {3, 400}}) {
    EXPECT_TRUE(fills_square(100, 1,
                             [&](std::uint32_t i) {
                               return std::pair(beta_cdf(alpha, beta,
                                                         beta_draw(static_cast<float>(alpha),
                                                                   static_cast<float>(beta), i)),
                                                0.0);
                             }))
        << alpha << ", " << beta;
  }
}

TEST(Distributions, ABetaTrialThatSurelyPassesDoesWhateverItsFurtherBits) {
  for (const auto& [alpha, beta] : {std::pair(1.0F, 1.0F), {1, 6}, {3, 2}, {900, 40}, {2e9, 1}}) {
    std::uint32_t sure = 0;
    for (std::uint32_t i = 0; i < kDraws; ++i) {
      const auto trial = trial_of(alpha, beta, block(i));
      if (!trial.surely_passes()) continue;
      ++sure;
      ASSERT_TRUE(trial.passes(0U)) << alpha << ", " << beta << ": " << i;
    }
    EXPECT_GT(sure, 0.85 * kDraws);
  }
}

TEST(Distributions, BetaDrawsKeepTheirLawAfterTenMillionPulls) {
  const double deviation = std::sqrt(0.6 * 0.4 / 1e7);
  EXPECT_TRUE(fills_square(50, 1, [&](std::uint32_t i) {
    return std::pair(normal_cdf((beta_draw(6e6F, 4e6F, i) - 0.6) / deviation), 0.0);
  }));
}

}  // namespace
}  // namespace rollcast::core
