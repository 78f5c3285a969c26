#include "envs/catalogue.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "envs/grid.hpp"
#include "files/text.hpp"

namespace rollcast::envs {
namespace {

std::vector<std::string> lake_arrows() { return {"←", "↓", "→", "↑"}; }
std::vector<std::string> room_arrows() { return {"↓", "↑", "→", "←", "○"}; }

Instances instances_of(const Parameters& given, std::uint64_t seed) {
  return {given.whole<std::uint64_t>("instances").value_or(1),
          given.whole<std::uint64_t>("first").value_or(0),
          given.whole<std::uint64_t>("seed").value_or(seed)};
}

/// `map(one)` is the map of one instance. With `arrows`, a policy can be drawn on it.
template <class Map>
NamedModel with_maps(const Family& family, std::uint64_t seed, const Map& map,
                     const std::vector<std::string>& arrows = {}) {
  NamedModel model{.family = family,
                   .action_symbols = arrows,
                   .map_of = [=](std::uint64_t instance) { return map({1, instance, seed}); }};
  if (model.family.size() == 1 && !model.action_symbols.empty()) {
    model.grid = model.map_of(model.family.first());
  }
  return model;
}

Grid users_grid_or(Grid built_in, const Parameters& given, const Legend& legend) {
  if (const auto map = given.text("map")) return parse_grid(*map);
  if (const auto file = given.text("file")) return read_grid(*file, legend);
  return built_in;
}

NamedModel open_random_lakes(const Parameters& given, const Instances& instances) {
  given.check_at_most_one({"map", "file"});
  RandomLakeOptions options;
  options.size = given.whole("size").value_or(options.size);
  options.frozen = given.number("frozen").value_or(options.frozen);
  options.slippery = given.flag("slippery", options.slippery);
  const auto map = [=](const Instances& one) { return random_frozenlake_maps(options, one)[0]; };
  return with_maps(random_frozenlake(options, instances), instances.seed, map, lake_arrows());
}

NamedModel open_frozenlake(const Parameters& given, std::uint64_t seed) {
  if (io::lower_case(given.text("map").value_or("")) == "random") {
    return open_random_lakes(given, instances_of(given, seed));
  }
  given.check_absent({"frozen", "instances", "first", "seed"}, "map=random");
  given.check_at_most_one({"size", "map", "file"});
  const bool large = given.choice("size", {"4", "8"}, ", or any size with map=random") == "8";
  const Grid grid =
      users_grid_or(large ? frozenlake_8x8() : frozenlake_4x4(), given, kFrozenLakeLegend);
  return {Family(frozenlake(grid, given.flag("slippery", true))), grid, lake_arrows()};
}

NamedModel open_gridworld(const Parameters& given, std::uint64_t /*seed*/) {
  given.check_at_most_one({"map", "file"});
  const Grid grid = users_grid_or(gridworld_3x3(), given, kGridworldLegend);
  return {Family(gridworld(grid)), grid, {"↑", "→", "↓", "←", "○"}};
}

NamedModel open_cliffwalking(const Parameters& given, std::uint64_t /*seed*/) {
  return {Family(cliffwalking(given.flag("slippery", false))),
          cliffwalking_map(),
          {"↑", "→", "↓", "←"}};
}

NamedModel open_taxi(const Parameters& /*given*/, std::uint64_t /*seed*/) {
  return {Family(taxi())};
}

NamedModel open_riverswim(const Parameters& given, std::uint64_t /*seed*/) {
  const auto states = given.whole("states");
  return {Family(states ? riverswim(*states) : riverswim())};
}

NamedModel open_tiger(const Parameters& /*given*/, std::uint64_t /*seed*/) {
  return {Family(tiger())};
}

NamedModel open_mountaincar(const Parameters& given, std::uint64_t /*seed*/) {
  MountainCarOptions options;
  options.size = given.whole("size").value_or(options.size);
  options.points = given.whole("points").value_or(options.points);
  const bool discretised = given.flag("discretised", false);
  NamedModel model{Family(discretised_mountaincar(options))};
  if (!discretised) model.environment = mountaincar(options);
  return model;
}

NamedModel open_tightrope(const Parameters& given, std::uint64_t seed) {
  TightropeOptions options{.way_back = given.flag("way_back", true),
                           .seed = given.whole<std::uint64_t>("seed").value_or(seed)};
  options.horizon = given.whole("horizon").value_or(options.horizon);
  options.actions = given.whole("actions").value_or(options.actions);
  return {Family(tightrope(options))};
}

NamedModel open_garnet(const Parameters& given, std::uint64_t seed) {
  GarnetOptions options;
  options.states = given.whole("states").value_or(options.states);
  options.actions = given.whole("actions").value_or(options.actions);
  options.successors =
      given.whole("successors").value_or(std::min(options.successors, options.states));
  return {garnet(options, instances_of(given, seed))};
}

NamedModel open_dirichlet(const Parameters& given, std::uint64_t seed) {
  DirichletOptions options;
  options.states = given.whole("states").value_or(options.states);
  options.actions = given.whole("actions").value_or(options.actions);
  return {dirichlet(options, instances_of(given, seed))};
}

RoomStart room_start(const Parameters& given, RoomStart otherwise) {
  if (!given.text("start")) return otherwise;
  if (given.text("start") == "center") return RoomStart::kCentre;
  const std::string_view start = given.choice("start", {"corner", "centre", "random"});
  if (start == "random") return RoomStart::kRandom;
  return start == "corner" ? RoomStart::kCorner : RoomStart::kCentre;
}

/// The cells of `layers` empty rooms, with the start in the first.
std::string empty_rooms(std::uint32_t layers, std::uint32_t size, RoomStart start) {
  std::string cells(std::size_t{layers} * size * size, '.');
  if (const auto cell = start_cell(size, start)) cells[*cell] = 'S';
  return cells;
}

NamedModel open_darkroom(const Parameters& given, std::uint64_t seed) {
  DarkroomOptions options{.goal = given.whole("goal")};
  options.size = given.whole("size").value_or(options.size);
  options.start = room_start(given, options.start);
  const auto map = [=](const Instances& one) {
    std::string cells = empty_rooms(1, options.size, options.start);
    cells[darkroom_goals(options, one)[0]] = 'G';
    return fold_into_rows(cells, options.size);
  };
  const Instances instances = instances_of(given, seed);
  return with_maps(darkroom(options, instances), instances.seed, map, room_arrows());
}

NamedModel open_keytodoor(const Parameters& given, std::uint64_t seed) {
  KeyToDoorOptions options{.key = given.whole("key"), .door = given.whole("door")};
  options.size = given.whole("size").value_or(options.size);
  options.start = room_start(given, options.start);
  const auto map = [=](const Instances& one) {
    std::string cells = empty_rooms(2, options.size, options.start);
    const KeyAndDoor task = keytodoor_tasks(options, one)[0];
    cells[task.key] = 'K';
    cells[cells.size() / 2 + task.door] = 'D';
    return fold_into_rows(cells, options.size);
  };
  const Instances instances = instances_of(given, seed);
  return with_maps(keytodoor(options, instances), instances.seed, map, room_arrows());
}

NamedModel open_deepsea(const Parameters& given, std::uint64_t seed) {
  DeepSeaOptions options;
  options.size = given.whole("size").value_or(options.size);
  const auto map = [=](const Instances& one) { return deepsea_maps(options, one)[0]; };
  const Instances instances = instances_of(given, seed);
  return with_maps(deepsea(options, instances), instances.seed, map);
}

constexpr std::array kEntries{
    Entry{"frozenlake",
          "size=4|8|N, slippery=true|false, map=SFF/FHF/FFG|random, file=PATH, frozen=0.8, "
          "instances=1, first=0, seed=N",
          "Gymnasium's FrozenLake: cross slippery ice to the goal", open_frozenlake},
    Entry{"gridworld", "map=S../..#/#.T, file=PATH",
          "Zhao's grid world: reach the target, around forbidden cells", open_gridworld},
    Entry{"cliffwalking", "slippery=false|true",
          "Gymnasium's CliffWalking: pass a cliff to the goal", open_cliffwalking},
    Entry{"taxi", "", "Gymnasium's Taxi: fetch and deliver a passenger", open_taxi},
    Entry{"riverswim", "states=6", "Osband's RiverSwim: swim upstream for a larger reward",
          open_riverswim},
    Entry{"tiger", "", "The tiger problem: listen, then open the door that it is not behind",
          open_tiger},
    Entry{"mountaincar", "size=64, points=4, discretised=false|true",
          "Gymnasium's MountainCar: continuous, and seen as cells", open_mountaincar},
    Entry{"tightrope", "horizon=16, actions=1000, way_back=true|false, seed=N",
          "One right action for each step and state: imitation's errors compound", open_tightrope},
    Entry{"garnet", "states=64, actions=4, successors=4, instances=1, first=0, seed=N",
          "Random sparse MDPs", open_garnet},
    Entry{"dirichlet", "states=10, actions=5, instances=1, first=0, seed=N",
          "The random dense MDPs of RL^2, with noisy rewards", open_dirichlet},
    Entry{"darkroom",
          "size=10, start=corner|centre|random, goal=CELL, instances=1, first=0, seed=N",
          "An empty room, with a goal for each instance", open_darkroom},
    Entry{"keytodoor",
          "size=9, start=random|corner|centre, key=CELL, door=CELL, instances=1, first=0, seed=N",
          "An empty room: find the key, then the door", open_keytodoor},
    Entry{"deepsea", "size=10, instances=1, first=0, seed=N",
          "bsuite's Deep Sea: one sequence of actions finds the treasure", open_deepsea},
};

}  // namespace

std::span<const Entry> catalogue() { return kEntries; }

}  // namespace rollcast::envs
