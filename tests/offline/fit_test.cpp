#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/contexts.hpp"

namespace rollcast {
namespace {

using testing::ElementsAre;

using test::kCpu;

/// Three states in which any of three actions can be taken.
Log empty_log() {
  MdpBuilder builder(3, 3);
  for (std::uint32_t row = 0; row < 9; ++row) builder.add(row / 3, row % 3, {.terminal = true});
  return {builder.build()};
}

void add(Log& log, int times, const LoggedStep& step, Ending ending = Ending::kTerminated) {
  log.steps.insert(log.steps.end(), times, step);
  log.episodes.insert(log.episodes.end(), times, {1, ending});
}

TEST(Fit, CountsOutcomesAndAveragesTheirRewards) {
  Log log = empty_log();
  add(log, 1, {0, 1, 2, 1});
  add(log, 2, {0, 1, 5, 1});
  add(log, 1, {0, 1, 8, 2}, Ending::kTruncated);
  const Fit made = fit(kCpu, log);
  EXPECT_THAT(made.mdp.outcomes(0, 1),
              ElementsAre(Outcome{0.75, 1, 4, true}, Outcome{0.25, 2, 8, true}));
  EXPECT_FALSE(made.mdp.available(0, 0));
  EXPECT_NEAR(made.value, 5, 1e-9);
  // A third of the row goes to the worst ending in the log.
  EXPECT_NEAR(made.pessimistic_value, 5 * 2.0 / 3 + 2.0 / 3, 1e-9);
  EXPECT_THAT(made.policy.probabilities(log.tables, 2), testing::Each(1.0 / 3));
}

TEST(Fit, PrefersWhatIsKnownToOneLuckyTry) {
  Log log = empty_log();
  add(log, 80, {0, 0, 1});
  add(log, 20, {0, 0, 0});
  add(log, 1, {0, 2, 1});
  EXPECT_THAT(fit(kCpu, log).policy.probabilities(log.tables, 0), ElementsAre(1, 0, 0));
  EXPECT_THAT(fit(kCpu, log, {.caution = 0}).policy.probabilities(log.tables, 0),
              ElementsAre(0, 0, 1));
}

TEST(Fit, LearnsGoodPoliciesFromRandomWalks) {
  for (const auto& [mdp, episodes] : {std::pair(frozenlake(), 20'000),
                                      {taxi(), 3000},
                                      {riverswim(), 20'000},
                                      {cliffwalking().with_horizon(500), 500}}) {
    const Fit made = fit(kCpu, sample_log(kCpu, mdp, Policy::uniform(),
                                          {.episodes = static_cast<std::uint64_t>(episodes)}));
    const double best = solve(kCpu, mdp).value;
    const double value = evaluate(kCpu, mdp, made.policy).value;
    EXPECT_NEAR(value, best, 0.2 * std::abs(best)) << mdp.states();
    EXPECT_LT(made.pessimistic_value, value);
  }
}

TEST(Fit, ALoopThatPaysNeedsNoHorizon) {
  Log log = empty_log();
  log.steps = {{0, 0, 1, 0}, {0, 1, 0, 0}};
  log.episodes = {{2}};
  const Fit made = fit(kCpu, log);
  EXPECT_NEAR(made.pessimistic_value, 1, 1e-9);
  EXPECT_TRUE(std::isnan(made.value));
}

}  // namespace
}  // namespace rollcast
