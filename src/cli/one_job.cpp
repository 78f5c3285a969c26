#include "one_job.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/error.hpp>

namespace rollcast::cli {
namespace {

constexpr std::string_view kWayOut = "or ROLLCAST_MPI=0 for a job on each";

/// Of the file that `name` names, which each rank reads on its own machine, or else of the name.
std::size_t hash_of_input(const std::string& name) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(name, missing)) return std::hash<std::string>{}(name);
  std::ifstream file(name, std::ios::binary);
  std::string block(1U << 16, '\0');
  std::size_t hash = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hash = 31 * hash +
           std::hash<std::string_view>{}({block.data(), static_cast<std::size_t>(file.gcount())});
  return hash;
}

void check_same(const Ranks& ranks, std::string_view what, std::size_t hash) {
  const auto all = ranks.gather_one(hash);
  const auto odd = std::ranges::adjacent_find(all, std::not_equal_to{});
  if (odd == all.end()) return;
  throw InvalidArgument(
      fmt::format("rank {} has another {} than rank 0; expected the same on all, {}",
                  odd - all.begin() + 1, what, kWayOut));
}

}  // namespace

void check_one_job(const Arguments& given) {
  const Ranks& ranks = given.ranks();
  if (ranks.size() == 1) return;
  constexpr std::array kSpread{"rollout", "evaluate", "clone", "dagger", "bandit", "learn"};
  const bool from_file =
      given.command == "clone" && (given.model.empty() || !given.imitation.from.empty());
  if (from_file || !std::ranges::contains(kSpread, given.command)) {
    throw InvalidArgument(fmt::format("{}{} does not spread over ranks; expected one of {}, {}",
                                      given.command, from_file ? " from a file" : "",
                                      fmt::join(kSpread, ", "), kWayOut));
  }
  // The library compares what it is given, but here ranks may give it only their own instances.
  const std::string options = fmt::format(
      "{} {} {} {} {} {} {} {}", given.command, given.seed, given.first_replica,
      given.envs.value_or(0), given.steps.value_or(kDefaultSteps), given.episodes.value_or(0),
      given.out.empty(), given.bandit.agents.size() + given.learn.agents.size());
  check_same(ranks, "set of options", std::hash<std::string>{}(options));
  check_same(ranks, "model", hash_of_input(given.model));
  check_same(ranks, "policy",
             hash_of_input(given.controller.empty() ? given.policy : given.controller));
}

}  // namespace rollcast::cli
