#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/family.hpp>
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

/// Which instances of a generated model to take. Each depends only on the seed and its number.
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

/// A model, and what it takes to draw it if it lies on a grid.
struct NamedModel {
  Family family;
  std::optional<Grid> grid;
  std::vector<std::string> action_symbols;  ///< [action], each one column wide.
};

/// Opens a file, or a built-in given as `name` or `name:key=value,key=value`. A generated
/// built-in is drawn from `seed`, unless it is given its own.
/// @throws InvalidArgument that lists what exists, for an unknown name, key or value.
[[nodiscard]] NamedModel open_model(std::string_view spec, std::uint64_t seed = 0);

struct BuiltIn {
  std::string name;
  std::string parameters;  ///< Such as "size=4|8, slippery=true|false".
  std::string summary;
};

/// The models that `open_model` knows by name.
[[nodiscard]] std::vector<BuiltIn> built_ins();

/// The map with the likeliest actions of `policy` in each cell, in UTF-8. Each row ends in '\n'.
/// Where all actions are as likely at `step`, it shows the first later step at which they are not.
/// @throws InvalidArgument if the model has no grid.
[[nodiscard]] std::string draw_policy(const NamedModel& model, const Policy& policy,
                                      std::uint32_t step = 0);

}  // namespace rollcast
