#include <vector>

#include <gmock/gmock.h>

#include <rollcast/mdp_builder.hpp>
#include <rollcast/policy.hpp>

#include "support/errors.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::ElementsAre;

/// State 0 has actions 0 and 2 of three. State 1 is terminal.
Mdp fork() { return MdpBuilder(2, 3).add(0, 0, {1, 0}).add(0, 2, {1, 1}).end_in(1).build(); }

TEST(Policy, UniformSkipsUnavailableActions) {
  EXPECT_THAT(Policy::uniform().probabilities(fork(), 0), ElementsAre(0.5, 0, 0.5));
}

TEST(Policy, IgnoresTheRowsOfTerminalStates) {
  const std::vector<double> table{0.25, 0, 0.75, 0, 0, 0};
  EXPECT_THAT(Policy::stochastic(fork(), table).probabilities(fork(), 0),
              ElementsAre(0.25, 0, 0.75));
  EXPECT_THAT(Policy::deterministic(fork(), {2, 1}).probabilities(fork(), 1), ElementsAre(0, 0, 0));
}

TEST(Policy, RefusesActionsThatCannotBeTaken) {
  EXPECT_THAT([] { return Policy::deterministic(fork(), {1, 0}); },
              IsRefused("action 1 in state 0", "unavailable"));
  EXPECT_THAT([] { return Policy::deterministic(fork(), {3, 0}); },
              IsRefused("action 3", "0 to 2"));
  EXPECT_THAT([] { return Policy::deterministic(fork(), {1U << 31, 0}); }, IsRefused("0 to 2"));
  EXPECT_THAT([] { return Policy::stochastic(fork(), std::vector{0.5, 0.5, 0., 0., 0., 0.}); },
              IsRefused("action 1 in state 0"));
}

TEST(Policy, RefusesBadRowsAndSizes) {
  EXPECT_THAT([] { return Policy::stochastic(fork(), std::vector{0.6, 0., 0.6, 0., 0., 0.}); },
              IsRefused("state 0", "sum to 1.2"));
  EXPECT_THAT([] { return Policy::deterministic(fork(), {0}); },
              IsRefused("1 entries; expected 2"));
}

TEST(Policy, ItsStepsMustCoverTheHorizon) {
  const Mdp mdp = fork().with_horizon(2);
  const Policy policy = Policy::deterministic(mdp, {0, 0, 2, 0}, {.steps = 2});
  EXPECT_THAT(policy.probabilities(mdp, 0, {.step = 1}), ElementsAre(0, 0, 1));
  EXPECT_THAT([&] { policy.check_fits(mdp.with_horizon(3)); }, IsRefused("at most 2", "is 3"));
  EXPECT_THAT([&] { policy.check_fits(fork()); }, IsRefused("unlimited"));
}

}  // namespace
}  // namespace rollcast
