#include <cstdint>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/errors.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
constexpr std::uint32_t kAny = Controller::kAny;
const Context kCpu = Context::cpu();

double value_of(const Mdp& mdp, const Controller& controller) {
  const auto [paired, policy] = control(mdp, controller);
  return evaluate(kCpu, paired, policy).value;
}

/// Node 2 is even, and a lead of two to either side opens the other door.
Controller lead_of_two() {
  Controller made{.acts = {{0, 1}, {4, 2}}, .links = {{0, kAny, 2}, {4, kAny, 2}}, .starts = {{2}}};
  for (const std::uint32_t node : {1, 2, 3}) {
    made.acts.push_back({node, 0});
    made.links.insert(made.links.end(), {{node, 0, node + 1}, {node, 1, node - 1}});
  }
  return made;
}

TEST(Controller, EarnsTheKnownValueOfTheTigerProblem) {
  EXPECT_NEAR(value_of(tiger(), lead_of_two()), 19.3714, 5e-5);
  const auto [paired, policy] = control(tiger(), lead_of_two());
  const Estimate sampled = estimate(kCpu, paired, policy);
  EXPECT_NEAR(sampled.mean_return, 19.3714, 4 * sampled.standard_error);
  EXPECT_LT(sampled.standard_error, 0.11);
  EXPECT_NEAR(value_of(tiger(), {.acts = {{0, 0}}, .links = {{0, kAny, 0}}}), -20, 1e-7);
}

TEST(Controller, ANodeForEachObservationIsAPolicyThatObserves) {
  const Controller controller{.acts = {{0, 0, 0.75}, {0, 2, 0.25}, {1, 0, 0.5}, {1, 1, 0.5}},
                              .links = {{0, 0, 0}, {0, 1, 1}, {1, 0, 0}, {1, 1, 1}},
                              .starts = {{0, 1, 0}, {1, 1, 1}}};
  const Policy policy =
      Policy::stochastic(tiger(), std::vector{0.75, 0.0, 0.25, 0.5, 0.5, 0.0}, {.observes = true});
  EXPECT_NEAR(value_of(tiger(), controller), evaluate(kCpu, tiger(), policy).value, 1e-6);
}

TEST(Controller, LinksMayBeDrawnAndMayDependOnTheAction) {
  // Listening costs 1, and a blind guess 45. Only after listening may it move on to guess for good.
  const Controller controller{
      .acts = {{0, 0, 0.5}, {0, 1, 0.5}, {1, 1}},
      .links = {{0, kAny, 0}, {0, kAny, 0, 0.6, 0}, {0, kAny, 1, 0.4, 0}, {1, kAny, 1}}};
  EXPECT_NEAR(value_of(tiger().with_horizon(2), controller), -23 + 0.95 * (0.8 * -23 + 0.2 * -45),
              1e-12);
}

TEST(Controller, ATreesLeavesNeedNoLinks) {
  const Controller tree{.acts = {{0, 0}, {1, 2}, {2, 1}}, .links = {{0, 0, 1}, {0, 1, 2}}};
  const Mdp two_steps = tiger().with_horizon(2);
  EXPECT_NEAR(value_of(two_steps, tree), -1 + 0.95 * (8.5 - 15), 1e-12);
  EXPECT_THAT([&] { return control(tiger(), tree); },
              IsRefused("node 1 has no link for observation hear-left"));
}

TEST(Controller, ServesBatchesAndModelsWithSteps) {
  const Controller alternate{.acts = {{0, 0}, {1, 1}}, .links = {{0, kAny, 1}, {1, kAny, 0}}};
  for (const Mdp& mdp : {dirichlet({}, {.count = 3, .first = 5}).make_all(kCpu),
                         tightrope({.horizon = 10, .actions = 2})}) {
    std::vector<std::uint32_t> actions;
    for (std::uint32_t step = 0; step < 10; ++step)
      actions.insert(actions.end(), mdp.states(), step % 2);
    EXPECT_NEAR(value_of(mdp, alternate),
                evaluate(kCpu, mdp, Policy::deterministic(mdp, actions, {.steps = 10})).value,
                1e-12);
    EXPECT_EQ(control(mdp, alternate).mdp.first_instance(), mdp.first_instance());
  }
}

TEST(Controller, RefusesWhatCannotBePlayed) {
  const auto controlling = [](const Controller& controller) {
    return [=] { return control(tiger(), controller); };
  };
  EXPECT_THAT(controlling({}), IsRefused("no actions"));
  EXPECT_THAT(controlling({.acts = {{0, 3}}}), IsRefused("action 3 is out of range"));
  EXPECT_THAT(controlling({.acts = {{0, 0, 0.5}}}), IsRefused("the actions of node 0 sum to 0.5"));
  EXPECT_THAT(controlling({.acts = {{0, 0}}, .links = {{0, 0, 1}}}),
              IsRefused("node 1 is out of range"));
  EXPECT_THAT(controlling({.acts = {{0, 0}}, .links = {{0, 1, 0, 0.3}}}),
              IsRefused("node 0, observation hear-right"));
  EXPECT_THAT(controlling({.acts = {{0, 0}}, .starts = {{0, 1, 1}}}),
              IsRefused("no start for observation hear-left"));
  const Mdp one_way = MdpBuilder(1, 2).add(0, 0, {.terminal = true}).build();
  EXPECT_THAT([&] { return control(one_way, {.acts = {{0, 1}}}); },
              IsRefused("action 1 in state 0, where it is unavailable"));
}

}  // namespace
}  // namespace rollcast
