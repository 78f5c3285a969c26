#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <rollcast/envs.hpp>
#include <rollcast/error.hpp>
#include <rollcast/io.hpp>

#include "envs/grid.hpp"
#include "envs/parameters.hpp"
#include "io/text.hpp"

namespace rollcast {
namespace {

using envs::Parameters;

Grid users_grid_or(Grid built_in, const Parameters& parameters, const envs::Legend& legend) {
  if (const auto map = parameters.text("map")) return envs::parse_grid(*map);
  if (const auto file = parameters.text("file")) return envs::read_grid(*file, legend);
  return built_in;
}

NamedModel open_frozenlake(const Parameters& parameters, std::uint64_t /*seed*/) {
  parameters.check_at_most_one({"size", "map", "file"});
  const bool large = parameters.choice("size", {"4", "8"}) == "8";
  const Grid grid = users_grid_or(large ? frozenlake_8x8() : frozenlake_4x4(), parameters,
                                  envs::kFrozenLakeLegend);
  return {Family(frozenlake(grid, parameters.flag("slippery", true))), grid, {"←", "↓", "→", "↑"}};
}

NamedModel open_gridworld(const Parameters& parameters, std::uint64_t /*seed*/) {
  parameters.check_at_most_one({"map", "file"});
  const Grid grid = users_grid_or(gridworld_3x3(), parameters, envs::kGridworldLegend);
  return {Family(gridworld(grid)), grid, {"↑", "→", "↓", "←", "○"}};
}

Instances instances_of(const Parameters& parameters, std::uint64_t seed) {
  return {parameters.whole<std::uint64_t>("instances", 1),
          parameters.whole<std::uint64_t>("first", 0), parameters.whole("seed", seed)};
}

NamedModel open_garnet(const Parameters& parameters, std::uint64_t seed) {
  GarnetOptions options;
  options.states = parameters.whole("states", options.states);
  options.actions = parameters.whole("actions", options.actions);
  options.successors = parameters.whole("successors", std::min(options.successors, options.states));
  return {garnet(options, instances_of(parameters, seed))};
}

NamedModel open_dirichlet(const Parameters& parameters, std::uint64_t seed) {
  DirichletOptions options;
  options.states = parameters.whole("states", options.states);
  options.actions = parameters.whole("actions", options.actions);
  return {dirichlet(options, instances_of(parameters, seed))};
}

struct Entry {
  std::string_view name;
  std::string_view parameters;
  std::string_view summary;
  NamedModel (*open)(const Parameters&, std::uint64_t seed);
};

constexpr std::array kBuiltIns{
    Entry{"frozenlake", "size=4|8, slippery=true|false, map=SFF/FHF/FFG, file=PATH",
          "Gymnasium's FrozenLake: cross slippery ice to the goal", open_frozenlake},
    Entry{"gridworld", "map=S../..#/#.T, file=PATH",
          "Zhao's grid world: reach the target, around forbidden cells", open_gridworld},
    Entry{"garnet", "states=64, actions=4, successors=4, instances=1, first=0, seed=N",
          "Random sparse MDPs", open_garnet},
    Entry{"dirichlet", "states=10, actions=5, instances=1, first=0, seed=N",
          "The random dense MDPs of RL^2, with noisy rewards", open_dirichlet},
};

/// A misspelt built-in deserves the list of built-ins, and a misspelt path "no such file".
bool means_a_file(std::string_view spec, std::string_view name) {
  std::error_code ignored;
  return name.find_first_of("./") != std::string_view::npos ||
         std::filesystem::exists(spec, ignored);
}

}  // namespace

NamedModel open_model(std::string_view spec, std::uint64_t seed) {
  const std::string_view name = spec.substr(0, spec.find(':'));
  const auto entry = std::ranges::find(kBuiltIns, io::lower_case(name), &Entry::name);
  if (entry != kBuiltIns.end()) {
    try {
      const std::string_view parameters = spec.substr(std::min(name.size() + 1, spec.size()));
      return entry->open(Parameters(parameters, entry->parameters), seed);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("{}: {}", entry->name, error.what()));
    }
  }
  if (means_a_file(spec, name)) return {Family(load_mdp(spec))};

  std::array<std::string_view, kBuiltIns.size()> names;
  std::ranges::transform(kBuiltIns, names.begin(), &Entry::name);
  throw InvalidArgument(fmt::format("{} is neither a file nor a built-in; the built-ins are {}",
                                    io::quote(name), fmt::join(names, ", ")));
}

std::vector<BuiltIn> built_ins() {
  std::vector<BuiltIn> list;
  list.reserve(kBuiltIns.size());
  for (const Entry& entry : kBuiltIns) {
    list.push_back(
        {std::string(entry.name), std::string(entry.parameters), std::string(entry.summary)});
  }
  return list;
}

}  // namespace rollcast
