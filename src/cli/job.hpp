#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include <nlohmann/json.hpp>

#include <rollcast/context.hpp>
#include <rollcast/controller.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/io/policy_file.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

#include "arguments.hpp"
#include "report.hpp"

namespace rollcast::cli {

/// Adds up the time of the work that it is given.
class Stopwatch {
 public:
  template <class Work>
  auto time(const Work& work) {
    const auto begin = std::chrono::steady_clock::now();
    auto result = work();
    elapsed_ += std::chrono::steady_clock::now() - begin;
    return result;
  }

  [[nodiscard]] double seconds() const { return elapsed_.count(); }
  /// Collective. The longest that any rank took.
  [[nodiscard]] double seconds(const Ranks& ranks) const {
    return std::ranges::max(ranks.gather_one(seconds()));
  }

 private:
  std::chrono::duration<double> elapsed_{};
};

/// Refuses two of `paths` that are one file, since one would overwrite the other. Empty ones pass.
void check_distinct(std::initializer_list<std::string_view> paths);

/// Refuses the curves of --out or a `history` if they could not be written. Returns this rank's
/// file for the history.
[[nodiscard]] std::filesystem::path check_agents_outputs(const Arguments& given,
                                                         const std::string& history);

/// Of a Family, an Mdp or an Environment.
template <class Model>
Model as_asked(Model model, const Arguments& given) {
  if (given.horizon || given.no_horizon) model = model.with_horizon(given.horizon);
  return given.discount ? model.with_discount(*given.discount) : model;
}

[[nodiscard]] LoadOptions load_options(const Arguments& given);

/// A report that starts with the horizon and the discount, which may be the model's own.
[[nodiscard]] Report report_on(const Mdp& mdp);

/// A policy, and what it acts in.
struct Acting {
  Environment environment;
  Policy policy;
};

/// What every command on a model starts from.
class Job {
 public:
  using Visit = std::function<void(const Context& context, const Mdp& chunk)>;

  explicit Job(const Arguments& given);

  const Arguments& arguments;
  Context context;
  /// For a command that steps an environment of code, the family is only the stand-in for it.
  NamedModel model;
  Mdp first;  ///< The first instance. The others have its sizes, horizon and discount.

  [[nodiscard]] std::uint64_t instances() const { return model.family.size(); }

  /// Works through the instances in bounded memory. Each has about `envs` environments that take
  /// `steps` steps, which decides how many come at a time, and where `auto` makes them.
  void for_each_chunk(std::uint64_t envs, std::uint64_t steps, const Visit& visit) const;
  /// The same for the instances of this rank's portion, with a context that is alone.
  void for_each_chunk(const Portion& own, std::uint64_t steps, const Visit& visit) const;

  /// `name` is uniform, optimal or a file, and the same in every call.
  [[nodiscard]] Policy policy(const std::string& name, const Context& on, const Mdp& chunk) const;

  /// What is stepped for `chunk`: itself, or the code that it stands for.
  [[nodiscard]] Environment environment(const Mdp& chunk) const;

  /// What --policy or --controller asks for.
  [[nodiscard]] Acting acting(const Context& on, const Mdp& chunk) const;

  /// Each instance's share of what `option` gave, or else of `usual`, rounded up.
  [[nodiscard]] std::uint64_t share(std::string_view option, std::optional<std::uint64_t> given,
                                    std::uint64_t usual) const;

  [[nodiscard]] Report report(const nlohmann::ordered_json& results) const;

  /// The policy on the model's grid; empty if there is none that fits a terminal.
  [[nodiscard]] std::string picture(const Policy& policy) const;

 private:
  void for_each_chunk(const Context& on, const Family& family, std::uint64_t envs,
                      std::uint64_t steps, const Visit& visit) const;

  std::optional<Mdp> discretised_;  ///< What `optimal` solves, for an environment of code.
  mutable std::optional<Controller> controller_;
  mutable std::optional<PolicyFile> policy_file_;  ///< Stays open from chunk to chunk.
};

}  // namespace rollcast::cli
