#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <rollcast/solve.hpp>

#include "envs/helpers.hpp"
#include "support/errors.hpp"
#include "support/same_bits.hpp"

namespace rollcast::test {
namespace {

using testing::Each;
using testing::ElementsAre;

std::vector<double> optimal_values(const Family& family) {
  return solve(Context::reference(), whole(family)).instance_values;
}

/// The moves that it takes to end a move on `to`.
int moves_between(std::uint32_t from, std::uint32_t to, int size) {
  const std::div_t a = std::div(static_cast<int>(from), size);
  const std::div_t b = std::div(static_cast<int>(to), size);
  return std::max(std::abs(a.quot - b.quot) + std::abs(a.rem - b.rem), 1);
}

TEST(Darkroom, PaysForEveryStepFromArrivalOn) {
  for (const auto& [start, cell] : {std::pair(RoomStart::kCorner, 0), {RoomStart::kCentre, 55}}) {
    const Instances instances{.count = 100, .first = 1ULL << 40, .seed = 3};
    const auto goals = darkroom_goals({.start = start}, instances);
    const auto values = optimal_values(darkroom({.start = start}, instances));
    for (std::size_t i = 0; i < goals.size(); ++i) {
      EXPECT_EQ(values[i], 101 - moves_between(cell, goals[i], 10));
    }
  }
}

TEST(Darkroom, MovesDownUpRightLeftOrNotAtAll) {
  const Mdp mdp = mdp_of(open_model("darkroom:size=3,goal=5"));
  std::vector<Outcome> from_centre;
  for (std::uint32_t a = 0; a < mdp.actions(); ++a) from_centre.push_back(mdp.outcomes(4, a).at(0));
  EXPECT_THAT(from_centre, ElementsAre(Outcome{1, 7}, Outcome{1, 1}, Outcome{1, 5, 1},
                                       Outcome{1, 3}, Outcome{1, 4}));
  EXPECT_THAT(mdp.outcomes(5, 2), ElementsAre(Outcome{1, 5, 1}));
}

TEST(Darkroom, DealsEveryGoalOnceBeforeAnyComesAgain) {
  const auto first = darkroom_goals({}, {.count = 100});
  const auto second = darkroom_goals({}, {.count = 100, .first = 100});
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 100U);
  EXPECT_EQ(std::ranges::max(first), 99U);
  EXPECT_TRUE(std::ranges::is_permutation(first, second));
  EXPECT_NE(first, second);
  EXPECT_NE(first, darkroom_goals({}, {.count = 100, .seed = 1}));
}

TEST(Darkroom, NeighbouringInstancesGetAnyTwoGoalsAlike) {
  const auto goals = darkroom_goals({.size = 4}, {.count = 16 * 10000});
  for (const std::size_t apart : {1, 4}) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> seen;
    for (std::size_t i = 0; i < goals.size(); i += 16) ++seen[{goals[i], goals[i + apart]}];
    EXPECT_TRUE(is_uniform(seen, 240));
  }
}

TEST(KeyToDoor, PaysForTheKeyAndThenTheDoorIfThereIsTime) {
  const KeyToDoorOptions options{.size = 3, .start = RoomStart::kCorner};
  const auto tasks = keytodoor_tasks(options, {.count = 81});
  const auto values = optimal_values(keytodoor(options, {.count = 81}).with_horizon(3));
  std::set<std::pair<std::uint32_t, std::uint32_t>> distinct;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const int to_key = moves_between(0, tasks[i].key, 3);
    const int to_door = to_key + moves_between(tasks[i].key, tasks[i].door, 3);
    EXPECT_EQ(values[i], (to_key <= 3 ? 1 : 0) + (to_door <= 3 ? 1 : 0));
    distinct.emplace(tasks[i].key, tasks[i].door);
  }
  EXPECT_EQ(distinct.size(), 81U);
}

TEST(KeyToDoor, StartsAnywhereWithoutTheKeyAndCanAlwaysBeFinished) {
  const Family family = keytodoor({}, {.count = 5});
  std::vector<double> start(81, 1.0 / 81);
  start.resize(162);
  EXPECT_EQ(whole(family).start(4), start);
  EXPECT_THAT(optimal_values(family), Each(testing::DoubleNear(2, 1e-12)));
}

TEST(KeyToDoor, DealsWhatIsNotPinned) {
  std::set<std::uint32_t> keys;
  for (const KeyAndDoor& task : keytodoor_tasks({.door = 7}, {.count = 81})) {
    EXPECT_EQ(task.door, 7U);
    keys.insert(task.key);
  }
  EXPECT_EQ(keys.size(), 81U);
  EXPECT_THAT(keytodoor_tasks({.key = 2, .door = 7}, {.count = 3}), Each(KeyAndDoor{2, 7}));
}

TEST(Rooms, AreDrawnWithTheirLandmarks) {
  const auto picture = [](const std::string& spec) {
    const NamedModel model = open_model(spec);
    return draw_policy(model, solve(Context::reference(), mdp_of(model).with_discount(0.9)).policy);
  };
  EXPECT_EQ(picture("darkroom:size=2,goal=1"), "S→ G↑\n ↑  ↑\n");
  EXPECT_EQ(picture("keytodoor:size=2,key=3,door=0,start=corner"), "S↓  ↓\n → K↓\nD↑  ←\n ↑  ↑\n");
  const NamedModel many = open_model("darkroom:size=2,instances=4,first=8", 5);
  EXPECT_EQ(many.grid, std::nullopt);
  EXPECT_EQ(many.map_of(10), open_model("darkroom:size=2,first=10,seed=5").grid);
}

TEST(Rooms, RefuseBadOptions) {
  EXPECT_THAT(opening("darkroom:goal=100"), IsRefused("goal's cell is 100", "0 to 99"));
  EXPECT_THAT(opening("keytodoor:door=81"), IsRefused("door's cell is 81", "0 to 80"));
  EXPECT_THAT(opening("darkroom:size=0"), IsRefused("size is 0"));
  EXPECT_THAT(opening("keytodoor:size=65536"), IsRefused("size is 65536", "4096"));
  EXPECT_THAT(opening("darkroom:start=left"), IsRefused("\"left\"", "corner or centre or random"));
  EXPECT_THAT([] { return darkroom_goals({}, {.count = 1ULL << 40}); }, IsRefused("to list"));
}

TEST(DeepSea, OnlySwimmingRightEveryTimeFindsTheTreasure) {
  const Instances instances{.count = 20, .first = 7, .seed = 2};
  const Mdp mdp = whole(deepsea({.size = 6}, instances));
  const Solution solution = solve(Context::reference(), mdp);
  EXPECT_THAT(solution.instance_values, Each(testing::DoubleNear(0.99, 1e-12)));
  const std::vector<Grid> maps = deepsea_maps({.size = 6}, instances);
  for (std::uint32_t i = 0; i < maps.size(); ++i) {
    for (std::uint32_t depth = 0; depth < 6; ++depth) {
      EXPECT_THAT(optimal_actions(mdp, solution, depth * 7, {depth, i}),
                  ElementsAre(maps[i].rows[depth][depth] - '0'));
    }
  }
  // The episode ends by itself, so the horizon changes nothing.
  EXPECT_NEAR(evaluate(Context::reference(), mdp.with_horizon({}), Policy::uniform()).value,
              1.0 / 64 - 0.005, 1e-9);
}

TEST(DeepSea, EveryActionMappingIsAsLikely) {
  std::map<std::vector<std::string>, double> seen;
  for (const Grid& map : deepsea_maps({.size = 2}, {.count = 4000})) ++seen[map.rows];
  EXPECT_TRUE(is_uniform(seen, 16));
}

/// Whether the goal can be reached, according to the solver.
bool can_be_crossed(const Grid& map) {
  return solve(Context::reference(), frozenlake(map, false)).value == 1;
}

TEST(RandomLake, FollowsTheRulesOfAFixedLakeOnItsMap) {
  for (const bool slippery : {true, false}) {
    const RandomLakeOptions options{.size = 6, .frozen = 0.55, .slippery = slippery};
    std::vector<Mdp> lakes;
    for (const Grid& map : random_frozenlake_maps(options, {.count = 50})) {
      EXPECT_TRUE(can_be_crossed(map));
      lakes.push_back(frozenlake(map, slippery));
    }
    expect_same_bits(whole(random_frozenlake(options, {.count = 50})), Mdp::stack(lakes));
  }
}

TEST(RandomLake, MapsAreIndependentCellsGivenAPath) {
  constexpr double kFrozen = 0.6;
  constexpr int kMaps = 20000;
  std::map<std::vector<std::string>, double> expected;
  double crossable = 0;
  for (unsigned holes = 0; holes < 128; ++holes) {
    Grid map{{"SFF", "FFF", "FFG"}};
    double chance = 1;
    for (unsigned cell = 1; cell < 8; ++cell) {
      const bool hole = (holes >> (cell - 1) & 1) != 0;
      if (hole) map.rows[cell / 3][cell % 3] = 'H';
      chance *= hole ? 1 - kFrozen : kFrozen;
    }
    if (can_be_crossed(map)) crossable += expected[map.rows] = chance;
  }
  for (auto& [map, count] : expected) count *= kMaps / crossable;
  std::map<std::vector<std::string>, double> seen;
  for (const Grid& map : random_frozenlake_maps({3, kFrozen}, {.count = kMaps})) ++seen[map.rows];
  EXPECT_TRUE(follows(seen, expected));
}

TEST(RandomLake, OpensWithItsMap) {
  EXPECT_EQ(open_model("frozenlake:map=random,size=3,frozen=1").grid,
            (Grid{{"SFF", "FFF", "FFG"}}));
  EXPECT_EQ(open_model("frozenlake:map=random,first=2", 9).grid,
            random_frozenlake_maps({}, {.count = 3, .seed = 9})[2]);
}

TEST(RandomLake, RefusesBadOrHopelessOptions) {
  EXPECT_THAT(opening("frozenlake:map=random,frozen=80"), IsRefused("frozen is 80", "at most 1"));
  EXPECT_THAT(opening("frozenlake:map=random,frozen=ice"), IsRefused("\"ice\"", "a number"));
  EXPECT_THAT(opening("frozenlake:map=random,size=1"), IsRefused("size is 1"));
  EXPECT_THAT(opening("frozenlake:instances=2"), IsRefused("instances", "only with map=random"));
  EXPECT_THAT(opening("frozenlake:map=random,size=50,frozen=0.3,instances=1e6"),
              IsRefused("frozen=0.3", "50x50", "path"));
}

}  // namespace
}  // namespace rollcast::test
