#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <rollcast/context.hpp>
#include <rollcast/dagger.hpp>
#include <rollcast/simulate.hpp>
#include <rollcast/solve.hpp>

namespace rollcast::cli {

/// The command line. Each command reads the fields of its own options.
struct Arguments {
  std::string command;
  std::string model;
  std::string policy = "uniform";
  std::string out;
  bool json = false;
  std::optional<double> discount;
  std::optional<std::uint32_t> horizon;
  bool no_horizon = false;
  std::uint64_t seed = 0;
  ContextOptions context;

  SolveOptions solve;
  std::optional<std::uint64_t> episodes;
  std::optional<std::uint64_t> envs;
  std::optional<std::uint64_t> steps;
  std::uint64_t first_replica = 0;
  bool record = false;
  std::uint32_t rounds = DaggerOptions{}.rounds;
};

inline constexpr std::uint64_t kDefaultEnvs = DaggerOptions{}.envs;
inline constexpr std::uint64_t kDefaultEpisodes = EstimateOptions{}.episodes;
inline constexpr std::uint64_t kDefaultSteps = 1000;

/// Returns nothing after printing the help or the version.
/// @throws InvalidArgument for a bad command line.
[[nodiscard]] std::optional<Arguments> parse(int argc, const char* const* argv);

}  // namespace rollcast::cli
