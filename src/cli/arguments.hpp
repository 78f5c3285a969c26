#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/dagger.hpp>
#include <rollcast/learn.hpp>
#include <rollcast/offline.hpp>
#include <rollcast/play.hpp>
#include <rollcast/simulate.hpp>
#include <rollcast/solve.hpp>

namespace rollcast::cli {

/// The options of `clone` and `dagger`.
struct ImitationArguments {
  std::string expert = "optimal";
  double noise = 0;
  std::string learner = "majority";
  std::string features;
  std::optional<bool> per_step;
  std::uint32_t repeats = 1;
  std::uint32_t first_repeat = 0;
  std::optional<std::uint64_t> max_queries;
  std::optional<std::uint64_t> test_episodes;
  bool diagnostics = true;
  std::string data;
  bool trajectories = false;

  std::string from;
  std::uint32_t rounds = DaggerOptions{}.rounds;
  std::string beta = "0";
  std::string checkpoint;
};

struct BanditArguments {
  std::vector<std::string> agents;
  std::uint64_t runs = PlayOptions{}.runs;
  std::uint32_t rounds = PlayOptions{}.rounds;
  std::uint64_t first_run = 0;
  std::uint32_t checkpoints = 20;
  std::string history;
};

struct LearnArguments {
  std::vector<std::string> agents;
  std::optional<std::uint64_t> runs;
  std::uint32_t steps = LearnOptions{}.steps;
  std::optional<std::uint32_t> episodes;
  std::uint64_t first_run = 0;
  std::uint32_t checkpoints = 20;
  std::string history;
  std::string save_policy;
};

/// The options of `ope` and `fit`, whose log takes the place of the MODEL.
struct OfflineArguments {
  std::string model;
  FitOptions fit;
  std::string save_policy;
};

/// The command line. Each command reads the fields of its own options.
struct Arguments {
  std::string command;
  std::string model;
  std::string policy = "uniform";
  std::string controller;
  std::string out;
  bool json = false;
  std::optional<double> discount;
  std::optional<std::uint32_t> horizon;
  bool no_horizon = false;
  bool actions_first = false;
  std::uint64_t seed = 0;
  ContextOptions context;

  SolveOptions solve;
  std::optional<std::uint64_t> episodes;
  std::optional<std::uint64_t> envs;
  std::optional<std::uint64_t> steps;
  std::uint64_t first_replica = 0;
  bool record = false;
  ImitationArguments imitation;
  BanditArguments bandit;
  LearnArguments learn;
  OfflineArguments offline;

  [[nodiscard]] const Ranks& ranks() const { return context.ranks; }
  /// Whether this rank writes the results that all of them have.
  [[nodiscard]] bool leads() const { return ranks().rank() == 0; }
};

inline constexpr std::uint64_t kDefaultEnvs = 1024;
inline constexpr std::uint64_t kDefaultEpisodes = EstimateOptions{}.episodes;
inline constexpr std::uint64_t kDefaultSteps = 1000;

/// Returns nothing after printing the help or the version.
/// @throws InvalidArgument for a bad command line.
[[nodiscard]] std::optional<Arguments> parse(int argc, const char* const* argv, const Ranks& ranks);

/// Reads the text of --beta, for a run of `rounds`.
[[nodiscard]] BetaSchedule beta_schedule(std::string_view text, std::uint32_t rounds);

}  // namespace rollcast::cli
