#include <string>
#include <vector>

#include <rollcast/envs.hpp>
#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>
#include <rollcast/solve.hpp>

#include "envs/helpers.hpp"
#include "io/files.hpp"
#include "support/data.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;
using MapFile = Files;

TEST_F(ReferenceData, GridworldIsZhaosExample) {
  expect_same_tables(gridworld(), load_mdp(data("gridworld3x3.csv")));
}

TEST_F(ReferenceData, FrozenLakeIsGymnasiums) {
  // Gymnasium's thirds differ from each other in the last bit.
  constexpr double kRounding = 3e-16;
  expect_same_tables(frozenlake(), load_mdp(data("gymnasium/frozenlake4x4.csv")), kRounding);
  expect_same_tables(frozenlake(frozenlake_8x8()), load_mdp(data("gymnasium/frozenlake8x8.csv")),
                     kRounding);
}

TEST_F(ReferenceData, CliffWalkingIsGymnasiums) {
  expect_same_tables(mdp_of(open_model("cliffwalking")),
                     load_mdp(data("gymnasium/cliffwalking.csv")));
  expect_same_tables(mdp_of(open_model("cliffwalking:slippery=true")),
                     load_mdp(data("gymnasium/cliffwalking_slippery.csv")), 3e-16);
}

TEST_F(ReferenceData, TaxiIsGymnasiums) {
  expect_same_tables(mdp_of(open_model("taxi")), load_mdp(data("gymnasium/taxi.csv")), 1e-16);
}

TEST(BuiltIns, HaveTheirKnownOptimalValues) {
  EXPECT_NEAR(solve(Context::reference(), cliffwalking()).value, -13, 1e-9);
  EXPECT_NEAR(solve(Context::reference(), taxi()).value, 7.93, 1e-9);
  EXPECT_EQ(taxi().horizon(), 200U);
}

TEST(RiverSwim, HasOsbandsNumbers) {
  const Mdp mdp = mdp_of(open_model("riverswim:states=4"));
  EXPECT_THAT(mdp.outcomes(0, 0), ElementsAre(Outcome{1, 0, 0.005}));
  EXPECT_THAT(mdp.outcomes(0, 1), ElementsAre(Outcome{0.4, 0}, Outcome{0.6, 1}));
  EXPECT_THAT(mdp.outcomes(2, 1),
              testing::Pointwise(is_outcome_within(2e-16),
                                 std::vector<Outcome>{{0.05, 1}, {0.6, 2}, {0.35, 3}}));
  EXPECT_THAT(mdp.outcomes(3, 0), ElementsAre(Outcome{1, 2}));
  EXPECT_THAT(mdp.outcomes(3, 1), ElementsAre(Outcome{0.4, 2, 1}, Outcome{0.6, 3, 1}));
  EXPECT_EQ(mdp.horizon(), 20U);
  EXPECT_THAT(opening("riverswim:states=1"), IsRefused("states is 1"));
}

TEST(Gridworld, FollowsTheSameRulesOnAnyMap) {
  const Mdp mdp = gridworld({{"#ST", "S.."}});
  EXPECT_THAT(mdp.start(), ElementsAre(0, 0.5, 0, 0.5, 0, 0));
  EXPECT_THAT(mdp.outcomes(1, 1), ElementsAre(Outcome{1, 2, 1}));
  EXPECT_THAT(mdp.outcomes(1, 2), ElementsAre(Outcome{1, 4, 0}));
  EXPECT_THAT(mdp.outcomes(1, 3), ElementsAre(Outcome{1, 0, -1}));
  EXPECT_THAT(mdp.outcomes(2, 1), ElementsAre(Outcome{1, 2, -1}));
  EXPECT_THAT(mdp.outcomes(2, 4), ElementsAre(Outcome{1, 2, 1}));
  EXPECT_EQ(mdp.horizon(), std::nullopt);
  EXPECT_EQ(mdp.discount(), 1);
}

TEST(Gridworld, RefusesABadMap) {
  EXPECT_THAT([] { return gridworld(Grid{}); }, IsRefused("no start"));
  EXPECT_THAT(opening("gridworld:map=S../.T"), IsRefused("row 2", "2 cells", "expected 3"));
  EXPECT_THAT(opening("gridworld:map=S█T"), IsRefused("column 2", "█", "# (forbidden)"));
}

TEST(FrozenLake, HasGymnasiumsTimeLimits) {
  EXPECT_EQ(mdp_of(open_model("frozenlake")).horizon(), 100U);
  EXPECT_EQ(mdp_of(open_model("frozenlake:size=8")).horizon(), 200U);
}

TEST(FrozenLake, GoesWhereItIsToldUnlessSlippery) {
  const Mdp mdp = mdp_of(open_model("frozenlake:size=8,slippery=false"));
  EXPECT_THAT(mdp.outcomes(0, 1), ElementsAre(Outcome{1, 8}));
  EXPECT_THAT(mdp.outcomes(62, 2), ElementsAre(Outcome{1, 63, 1, true}));
  EXPECT_THAT(mdp.outcomes(63, 0), ElementsAre(Outcome{1, 63, 0, true}));
}

TEST(OpenModel, OpensEveryBuiltInByItsNameAlone) {
  for (const BuiltIn& built_in : built_ins()) EXPECT_NO_THROW(mdp_of(open_model(built_in.name)));
  EXPECT_EQ(open_model("gridworld:map=S../..#/#.T").grid, gridworld_3x3());
}

TEST(OpenModel, ErrorsListWhatExists) {
  EXPECT_THAT(opening("frozen:size=8"), IsRefused("\"frozen\"", "frozenlake, gridworld"));
  EXPECT_THAT(opening("frozenlake:slipery=0"), IsRefused("\"slipery\"", "slippery=true|false"));
  EXPECT_THAT(opening("frozenlake:size=4,size=8"), IsRefused("\"size\"", "twice"));
  EXPECT_THAT(opening("frozenlake:size"), IsRefused("\"size\"", "no value"));
  EXPECT_THAT(opening("frozenlake:size=5"), IsRefused("\"5\"", "4 or 8"));
  EXPECT_THAT(opening("frozenlake:slippery=very"), IsRefused("\"very\"", "true or false"));
  EXPECT_THAT(opening("frozenlake:size=4,map=SG"), IsRefused("only one of size, map"));
  EXPECT_THAT(opening("none.csv"), IsRefused("none.csv", "No such file"));
}

TEST_F(MapFile, IsReadAsTyped) {
  write("maze.txt", "\uFEFFs . .\r\n\r\n  ..#  \r\n#.t");
  EXPECT_EQ(open_model("gridworld:file=" + path("maze.txt").string()).grid, gridworld_3x3());
  EXPECT_THAT(opening("gridworld:file=" + write("bad.txt", "\nS.\n.x\n").string()),
              IsRefused("bad.txt, line 3", "column 2"));
}

TEST(DrawPolicy, ShowsArrowsBesideLandmarksAndNoneWhereTheEpisodeIsOver) {
  const NamedModel lake = open_model("frozenlake:map=SFH/FFG");
  std::vector<std::uint32_t> actions{1, 0, 0, 2, 2, 0};
  actions.resize(12, 3);
  const NamedModel two_steps{lake.family.with_horizon(2), lake.grid, lake.action_symbols};
  const Policy policy = Policy::deterministic(mdp_of(two_steps), actions, {.steps = 2});
  EXPECT_EQ(draw_policy(two_steps, policy), "S↓  ← H\n →  → G\n");
  EXPECT_EQ(draw_policy(two_steps, policy, 1), "S↑  ↑ H\n ↑  ↑ G\n");
}

TEST(DrawPolicy, LooksAheadForACellWithoutALabel) {
  NamedModel world = open_model("gridworld:map=ST");
  world.family = world.family.with_horizon(2);
  const Policy policy =
      Policy::deterministic(mdp_of(world), {1, Policy::kAnyAction, 0, 4}, {.steps = 2});
  EXPECT_EQ(draw_policy(world, policy), "S→ T○\n");
}

TEST(DrawPolicy, RefusesAPolicyOverObservations) {
  const Mdp pomdp = MdpBuilder(1, 1).observe(1).add(0, 0, {}).build();
  const Policy policy = Policy::deterministic(pomdp, {0}, {.observes = true});
  EXPECT_THAT([&] { return draw_policy({Family(pomdp), Grid{{"S"}}, {"."}}, policy); },
              IsRefused("observations"));
}

TEST(DrawPolicy, ShowsEveryActionThatTies) {
  const NamedModel world = open_model("gridworld:map=ST");
  const std::vector<double> table{0.4, 0.4, 0.2, 0, 0, 0, 0, 0, 0, 1};
  EXPECT_EQ(draw_policy(world, Policy::stochastic(mdp_of(world), table)), "S↑→ T○\n");
  EXPECT_THAT([&] { return draw_policy({world.family}, Policy::uniform()); }, IsRefused("no grid"));
}

}  // namespace
}  // namespace rollcast::test
