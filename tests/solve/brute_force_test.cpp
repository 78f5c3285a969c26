// Holds the solvers, and their error bounds, against every deterministic policy in long double.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/solve.hpp>

#include "solve/models.hpp"

namespace rollcast::test {
namespace {

using Real = long double;
using Vector = std::vector<Real>;

/// A total beyond this, after 2^30 steps, grows without limit.
constexpr Real kDiverged = 1e5;

/// One step of a policy, as the map V -> rewards + moves V.
struct Step {
  Vector rewards;
  std::vector<Vector> moves;

  Step(const Mdp& mdp, const Policy& policy, std::uint32_t step = 0)
      : rewards(mdp.states()), moves(mdp.states(), Vector(mdp.states())) {
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      const std::vector<double> shares = policy.probabilities(mdp, state, {.step = step});
      Real mass = 0;
      for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
        for (const Outcome& outcome : mdp.outcomes(state, action, {.step = step})) {
          const Real probability = Real{shares[action]} * outcome.probability;
          mass += probability;
          rewards[state] += probability * outcome.reward;
          if (!outcome.terminal) moves[state][outcome.next_state] += probability * mdp.discount();
        }
      }
      rewards[state] /= mass;
      for (Real& move : moves[state]) move /= mass;
    }
  }

  Vector operator()(const Vector& next) const {
    Vector values = rewards;
    for (std::size_t i = 0; i < next.size(); ++i) {
      for (std::size_t j = 0; j < next.size(); ++j) values[i] += moves[i][j] * next[j];
    }
    return values;
  }

  /// The total of 2^30 such steps, by doubling.
  [[nodiscard]] Vector total() const {
    Step many = *this;
    for (int doubling = 0; doubling < 30; ++doubling) {
      const Step half = many;
      many.rewards = half(half.rewards);
      for (std::size_t i = 0; i < rewards.size(); ++i) {
        for (std::size_t j = 0; j < rewards.size(); ++j) {
          many.moves[i][j] = 0;
          for (std::size_t k = 0; k < rewards.size(); ++k) {
            many.moves[i][j] += half.moves[i][k] * half.moves[k][j];
          }
        }
      }
    }
    return many.rewards;
  }
};

/// The most that `values_of(actions)` gives each state, over all available `actions` at `step`.
template <class ValuesOf>
Vector best_of_all(const Mdp& mdp, std::uint32_t step, const ValuesOf& values_of) {
  Vector best(mdp.states(), -std::numeric_limits<Real>::infinity());
  std::vector<std::uint32_t> actions(mdp.states());
  for (std::size_t carried = 0; carried < actions.size();) {
    bool available = true;
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      available = available && mdp.available(state, actions[state], {.step = step});
    }
    if (available) {
      std::ranges::transform(best, values_of(actions), best.begin(), std::ranges::max);
    }
    for (carried = 0; carried < actions.size() && ++actions[carried] == mdp.actions(); ++carried) {
      actions[carried] = 0;
    }
  }
  return best;
}

Vector best_total(const Mdp& mdp) {
  return best_of_all(mdp, 0, [&](const std::vector<std::uint32_t>& actions) {
    return Step(mdp, Policy::deterministic(mdp, actions)).total();
  });
}

void expect_within(const Values& values, const Vector& expected, Real bound, At at = {}) {
  for (std::uint32_t state = 0; state < values.states; ++state) {
    if (expected[state] < -kDiverged) {
      EXPECT_EQ(values.of(state, at), -std::numeric_limits<double>::infinity());
    } else {
      EXPECT_LE(std::abs(values.of(state, at) - expected[state]), bound) << "state " << state;
    }
  }
}

TEST(BruteForce, AgreesOverAHorizon) {
  constexpr std::uint32_t kHorizon = 4;
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Mdp mdp = random_model(seed, {.steps = seed % 2 == 0 ? 1 : kHorizon + 1})
                        .with_horizon(kHorizon)
                        .with_discount(seed % 3 == 0 ? 0.7 : 1);
    const Solution solution = solved(mdp);
    const Values uniform = evaluated(mdp);
    Vector best(mdp.states());
    Vector earned(mdp.states());
    Vector at_random(mdp.states());
    for (std::uint32_t step = kHorizon; step-- > 0;) {
      best = best_of_all(mdp, step, [&](const std::vector<std::uint32_t>& actions) {
        std::vector<std::uint32_t> table(std::size_t{kHorizon} * mdp.states(), Policy::kAnyAction);
        std::ranges::copy(actions, &table[step * actions.size()]);
        return Step(mdp, Policy::deterministic(mdp, table, {.steps = kHorizon}), step)(best);
      });
      earned = Step(mdp, solution.policy, step)(earned);
      at_random = Step(mdp, Policy::uniform(), step)(at_random);
      expect_within(solution, best, solution.error_bound, {.step = step});
      expect_within(solution, earned, 1e-8, {.step = step});
      expect_within(uniform, at_random, uniform.error_bound, {.step = step});
    }
  }
}

TEST(BruteForce, AgreesWithADiscount) {
  for (std::uint32_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    const Mdp mdp = random_model(seed, {.ends_one_in = seed % 2 * 8})
                        .with_discount(std::array{0.5, 0.99, 0.999}[seed % 3]);
    const Solution solution = solved(mdp);
    expect_within(solution, best_total(mdp), solution.error_bound);
    expect_within(solution, Step(mdp, solution.policy).total(), 1e-5);
    const Values uniform = evaluated(mdp);
    expect_within(uniform, Step(mdp, Policy::uniform()).total(), uniform.error_bound);
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      EXPECT_EQ(label(solution, state), optimal_actions(mdp, solution, state).front());
    }
  }
}

TEST(BruteForce, AgreesOnTheTotalReward) {
  int solved_count = 0;
  for (std::uint32_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const bool loops_pay = seed % 2 == 0;
    const Mdp mdp = random_model(seed, {.ends_one_in = 3 + seed % 13, .loops_pay = loops_pay});
    const Vector best = best_total(mdp);
    try {
      const Solution solution = solved(mdp);
      // Rewards that cancel leave a little rounding at each of the oracle's steps.
      expect_within(solution, best, solution.error_bound + (loops_pay ? 1e-6 : 0));
      expect_within(solution, Step(mdp, solution.policy).total(), 1e-6);
      ++solved_count;
    } catch (const InvalidArgument& error) {
      const char* expected = "rewards that cancel";
      if (std::ranges::max(best) > kDiverged) {
        expected = "unbounded:";
      } else if (!loops_pay || best[0] < -kDiverged) {
        EXPECT_LT(best[0], -kDiverged);
        expected = loops_pay ? "the value is" : "unbounded below";
      }
      EXPECT_THAT(error.what(), testing::HasSubstr(expected));
    }
  }
  EXPECT_GT(solved_count, 400);
}

void expect_each_within_its_bound(const Values& values, const Vector& expected) {
  EXPECT_LE(values.state_error_bound, 1e-9);
  EXPECT_LE(std::abs(values.value - expected[0]), values.error_bound);
  for (std::uint32_t state = 0; state < values.states; ++state) {
    EXPECT_LE(std::abs(values.of(state) - expected[state]),
              values.state_error_bound * std::max(1.0, std::abs(values.of(state))));
  }
}

TEST(BruteForce, AgreesInEveryStateBesideHugePenalties) {
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const Mdp mdp = random_model(seed, {.penalty = std::array{-1e9, -1e15, -1e25, -1e38}[seed % 4]})
                        .with_discount(std::array{0.5, 0.99, 0.9999}[seed % 3]);
    expect_each_within_its_bound(solved(mdp), best_total(mdp));
    expect_each_within_its_bound(evaluated(mdp), Step(mdp, Policy::uniform()).total());
  }
}

}  // namespace
}  // namespace rollcast::test
