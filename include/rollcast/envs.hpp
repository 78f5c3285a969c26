#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/built_in.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/family.hpp>
#include <rollcast/io/load_options.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// A map with one character for each cell, top row first. A cell's state is row x width + column.
struct Grid {
  std::vector<std::string> rows;

  bool operator==(const Grid&) const = default;
};

/// The example in chapter 1 of S. Zhao, "Mathematical Foundations of Reinforcement Learning".
[[nodiscard]] Grid gridworld_3x3();

/// Zhao's grid world on a map of `S` (start), `.` (free), `#` (forbidden) and `T` (target). The
/// states are s1, s2, ... and the actions up, right, down, left and stay. Bumping the boundary or
/// ending a move on `#` pays -1, and ending it on `T` pays 1. It has no end, horizon or discount.
/// @throws InvalidArgument for other characters, rows of unequal length, or no start.
[[nodiscard]] Mdp gridworld(const Grid& grid = gridworld_3x3());

/// The maps of Gymnasium's FrozenLake-v1 and FrozenLake8x8-v1.
[[nodiscard]] Grid frozenlake_4x4();
[[nodiscard]] Grid frozenlake_8x8();

/// Gymnasium's FrozenLake on a map of `S` (start), `F` (frozen), `H` (hole) and `G` (goal). Actions
/// 0 to 3 are left, down, right and up. The horizon is 200 on Gymnasium's 8x8 map, otherwise 100.
/// @throws InvalidArgument for other characters, rows of unequal length, or no start.
[[nodiscard]] Mdp frozenlake(const Grid& grid = frozenlake_4x4(), bool slippery = true);

/// Gymnasium's CliffWalking, with no horizon. Actions 0 to 3 are up, right, down and left.
[[nodiscard]] Mdp cliffwalking(bool slippery = false);
/// Its map of `S` (start), `.` (ground), `C` (cliff) and `G` (goal).
[[nodiscard]] Grid cliffwalking_map();

/// Gymnasium's Taxi-v3, with its horizon of 200.
[[nodiscard]] Mdp taxi();

/// RiverSwim with the numbers of Osband, Russo and Van Roy (2013), and their horizon of 20.
/// Action 0 swims left, with the current, and 1 right.
[[nodiscard]] Mdp riverswim(std::uint32_t states = 6);

/// The tiger problem of Kaelbling, Littman and Cassandra (1998), at discount 0.95. Actions 0 to 2
/// listen, open the left door and open the right one. Observations 0 and 1 hear it left and right.
[[nodiscard]] Mdp tiger();

struct MountainCarOptions {
  std::uint32_t size = 64;   ///< The cells along each axis.
  std::uint32_t points = 4;  ///< That stand for a cell along each axis, in the discretised model.
};

/// Gymnasium's MountainCar-v0, with its horizon of 200. Tables see the cell that the car is in.
[[nodiscard]] Environment mountaincar(const MountainCarOptions& options = {});
/// A model of its cells at discount 0.99, with no horizon. Its solution is an expert for the car.
[[nodiscard]] Mdp discretised_mountaincar(const MountainCarOptions& options = {});

struct TightropeOptions {
  std::uint32_t horizon = 16;
  std::uint32_t actions = 1000;
  bool way_back = true;  ///< Without it, a fall is for good.
  std::uint64_t seed = 0;
};

/// Shows how errors of imitation compound, after Rajaraman and others (2020). Each (step, state)
/// has one right action. In the good states 0 to 4 it pays 1, and any other falls to state 5. From
/// there it leads back for nothing. Good states are drawn with chances (z, z, z, z, 1 - 4z), where
/// z = 1/2001.
[[nodiscard]] Mdp tightrope(const TightropeOptions& options = {});

/// Which instances of a generated model to take. Each depends only on the seed and its number.
/// The functions that take this throw InvalidArgument for options that are out of range.
struct Instances {
  std::uint64_t count = 1;
  std::uint64_t first = 0;  ///< Numbers stay below 2^48.
  std::uint64_t seed = 0;
};

struct GarnetOptions {
  std::uint32_t states = 64;
  std::uint32_t actions = 4;
  std::uint32_t successors = 4;
};

/// Each (state, action) has distinct random successors, probabilities from a uniform partition of
/// [0, 1], and a reward uniform in [0, 1). The start is state 0. There is no horizon or discount.
[[nodiscard]] Family garnet(const GarnetOptions& options = {}, const Instances& instances = {});

struct DirichletOptions {
  std::uint32_t states = 10;
  std::uint32_t actions = 5;
};

/// The random MDPs of RL^2: flat Dirichlet transitions, mean rewards from N(1, 1), and Gaussian
/// noise of deviation 1 on each reward. The start is state 0, and the horizon 10.
[[nodiscard]] Family dirichlet(const DirichletOptions& options = {},
                               const Instances& instances = {});

/// Where episodes start in a room: top left, in the middle, or anywhere, afresh each time.
enum class RoomStart : std::uint8_t { kCorner, kCentre, kRandom };

struct DarkroomOptions {
  std::uint32_t size = 10;
  RoomStart start = RoomStart::kCorner;
  std::optional<std::uint32_t> goal;  ///< Pins the goal to a cell, row x size + column.
};

/// The Dark Room of Lee and others (2023). Actions 0 to 4 are down, up, right, left and stay, each
/// move that ends on the goal pays 1, and the horizon is 100. Goals are dealt like cards: the first
/// size x size instances have each goal once, in an order that the seed shuffles, and so on.
[[nodiscard]] Family darkroom(const DarkroomOptions& options = {}, const Instances& instances = {});
/// The goal's cell in each of those instances.
[[nodiscard]] std::vector<std::uint32_t> darkroom_goals(const DarkroomOptions& options,
                                                        const Instances& instances);

struct KeyToDoorOptions {
  std::uint32_t size = 9;
  RoomStart start = RoomStart::kRandom;
  std::optional<std::uint32_t> key;   ///< Pins the key to a cell.
  std::optional<std::uint32_t> door;  ///< Pins the door.
};

struct KeyAndDoor {
  std::uint32_t key;
  std::uint32_t door;

  bool operator==(const KeyAndDoor&) const = default;
};

/// The Dark Key-to-Door of Laskin and others (2022), with the actions of `darkroom`. The key
/// pays 1, and after it the door pays 1 and ends the episode. The horizon is 50. A state is the
/// cell, plus size x size once the key is held. Pairs of key and door are dealt like goals there.
[[nodiscard]] Family keytodoor(const KeyToDoorOptions& options = {},
                               const Instances& instances = {});
[[nodiscard]] std::vector<KeyAndDoor> keytodoor_tasks(const KeyToDoorOptions& options,
                                                      const Instances& instances);

struct DeepSeaOptions {
  std::uint32_t size = 10;
};

/// bsuite's deterministic Deep Sea. Each instance draws, for each cell, which action swims right.
[[nodiscard]] Family deepsea(const DeepSeaOptions& options = {}, const Instances& instances = {});
/// That action, `0` or `1`, in each cell of each of those instances.
[[nodiscard]] std::vector<Grid> deepsea_maps(const DeepSeaOptions& options,
                                             const Instances& instances);

struct RandomLakeOptions {
  std::uint32_t size = 8;
  double frozen = 0.8;  ///< The probability that a cell is drawn as `F`.
  bool slippery = true;
};

/// `frozenlake` on maps with the distribution of Gymnasium's `generate_random_map`: from the top
/// left to the bottom right, and drawn again until there is a path. The horizon is 100.
/// @throws InvalidArgument, here or when an instance is made, if paths are too rare to find.
[[nodiscard]] Family random_frozenlake(const RandomLakeOptions& options = {},
                                       const Instances& instances = {});
[[nodiscard]] std::vector<Grid> random_frozenlake_maps(const RandomLakeOptions& options,
                                                       const Instances& instances);

/// A model, and what it takes to draw it if it lies on a grid.
struct NamedModel {
  Family family;
  std::optional<Grid> grid;                 ///< Only for a single instance.
  std::vector<std::string> action_symbols;  ///< [action], each one column wide.
  /// The map of the instance with this number. Null unless instances have maps of their own.
  std::function<Grid(std::uint64_t instance)> map_of;
  /// The true dynamics, if they are code. `family` is then a discretised model of them.
  std::optional<Environment> environment;
};

/// Opens a file, or a built-in given as `name` or `name:key=value,key=value`. A generated
/// built-in is drawn from `seed`, unless it is given its own.
/// @throws InvalidArgument that lists what exists, for an unknown name, key or value.
[[nodiscard]] NamedModel open_model(std::string_view spec, std::uint64_t seed = 0,
                                    const LoadOptions& options = {});

/// The models that `open_model` knows by name.
[[nodiscard]] std::vector<BuiltIn> built_ins();

/// The map with the likeliest actions of `policy` in each cell, in UTF-8. Each row ends in '\n'.
/// Where all actions are as likely at `step`, it shows the first later step at which they are not.
/// @throws InvalidArgument if the model has no grid.
[[nodiscard]] std::string draw_policy(const NamedModel& model, const Policy& policy,
                                      std::uint32_t step = 0);

}  // namespace rollcast
