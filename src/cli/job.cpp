#include "job.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/io.hpp>
#include <rollcast/simulate.hpp>
#include <rollcast/solve.hpp>

namespace rollcast::cli {
namespace {

/// A log lists one chunk after another, and ranks that share a chunk need the same one, so those
/// must not depend on the machine.
Context maker_of_chunks(const Arguments& given, const Context& worker) {
  const bool logs = given.command == "rollout" && !given.out.empty();
  if (!logs && worker.ranks().size() == 1) return worker;
  return Context({.backend = Backend::kCpu,
                  .threads = 1,
                  .progress = given.context.progress,
                  .ranks = worker.ranks()});
}

/// The most instances whose environments, `envs` each, are held at a time.
std::uint32_t most_instances(const Context& context, std::uint64_t envs) {
  const std::uint64_t most_envs = context.backend() == Backend::kCuda ? 1U << 25 : 1U << 23;
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(most_envs / envs, 1));
}

}  // namespace

void check_distinct(std::initializer_list<std::string_view> paths) {
  std::set<std::filesystem::path> seen;
  for (const std::string_view path : paths) {
    std::error_code unresolved;
    const auto file =
        std::filesystem::weakly_canonical(std::filesystem::current_path() / path, unresolved);
    if (path.empty() || unresolved || seen.insert(file).second) continue;
    throw InvalidArgument(
        fmt::format("{} is given twice; expected a file of its own for each option", path));
  }
}

std::filesystem::path check_agents_outputs(const Arguments& given, const std::string& history) {
  if (!given.out.empty() && given.leads()) check_can_save_table(given.out);
  if (history.empty()) return {};
  std::filesystem::path own = given.ranks().own_file(history);
  check_can_save_table(own);
  return own;
}

LoadOptions load_options(const Arguments& given) {
  return {given.actions_first, given.context.threads};
}

Report report_on(const Mdp& mdp) {
  using Json = nlohmann::ordered_json;
  const auto horizon = mdp.horizon();
  return {.fields = {{"horizon", horizon ? Json(*horizon) : Json()}, {"discount", mdp.discount()}}};
}

Job::Job(const Arguments& given)
    : arguments(given),
      context(given.context),
      model(open_model(given.model, given.seed, load_options(given))),
      first(model.family.make(context, 0, 1)) {
  if (model.environment && given.command != "solve" && given.command != "info" &&
      given.command != "convert") {
    discretised_ = first;
    first = as_asked(*model.environment, given).tables();
  } else {
    first = as_asked(first, given);
  }
  model.family = instances() == 1 ? Family(first) : as_asked(model.family, given);
  require_alike(context.ranks(), first);
}

void Job::for_each_chunk(std::uint64_t envs, std::uint64_t steps, const Visit& visit) const {
  for_each_chunk(context, model.family, envs, steps, visit);
}

void Job::for_each_chunk(const Portion& own, std::uint64_t steps, const Visit& visit) const {
  if (own.spare) return;
  for_each_chunk(context.alone(), model.family.slice(own.first_instance, own.instances),
                 own.replicas, steps, visit);
}

void Job::for_each_chunk(const Context& on, const Family& family, std::uint64_t envs,
                         std::uint64_t steps, const Visit& visit) const {
  if (instances() == 1) return visit(on, first);
  const auto size = static_cast<double>(family.size());
  const Context chosen = on.for_work(static_cast<double>(steps), static_cast<double>(envs) * size);
  const Context maker = maker_of_chunks(arguments, chosen);
  const std::uint32_t most = most_instances(maker, envs);
  family.for_each_chunk(maker, [&](const Mdp& chunk) {
    for (std::uint32_t done = 0; done < chunk.instances(); done += most) {
      const Mdp part = chunk.slice(done, std::min(most, chunk.instances() - done));
      if (done > 0)
        chosen.report(static_cast<double>(part.first_instance() - family.first()) / size);
      visit(part.instances() == family.size() ? chosen : chosen.without_progress(), part);
    }
  });
}

Policy Job::policy(const std::string& name, const Context& on, const Mdp& chunk) const {
  if (name == "uniform") return Policy::uniform();
  if (name == "optimal") return solve(on, discretised_.value_or(chunk), arguments.solve).policy;
  if (!policy_file_) policy_file_.emplace(name, model.family);
  return policy_file_->load(chunk);
}

Environment Job::environment(const Mdp& chunk) const {
  return {chunk, model.environment ? model.environment->loop() : nullptr};
}

Acting Job::acting(const Context& on, const Mdp& chunk) const {
  if (arguments.controller.empty())
    return {environment(chunk), policy(arguments.policy, on, chunk)};
  if (model.environment)
    throw InvalidArgument("a controller needs a table; expected discretised=true");
  if (!controller_) controller_ = load_controller(arguments.controller, chunk);
  try {
    const Controlled controlled = control(chunk, *controller_);
    return {controlled.mdp, controlled.policy};
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format("{}: {}", arguments.controller, error.what()));
  }
}

std::uint64_t Job::share(std::string_view option, std::optional<std::uint64_t> given,
                         std::uint64_t usual) const {
  if (!given) return (usual + instances() - 1) / instances();
  if (*given == 0 || *given % instances() != 0) {
    throw InvalidArgument(
        fmt::format("{} is {}; expected {}", option, *given,
                    instances() == 1 ? "at least 1"
                                     : fmt::format("a multiple of the {} instances", instances())));
  }
  return *given / instances();
}

Report Job::report(const nlohmann::ordered_json& results) const {
  Report made = report_on(first);
  if (model.environment && !discretised_) made.fields["discretised"] = true;
  made.fields.update(results);
  return made;
}

std::string Job::picture(const Policy& policy) const {
  constexpr std::size_t kWidest = 64;
  if (policy.shape().observes) return "";
  return model.grid && model.grid->rows.front().size() <= kWidest ? draw_policy(model, policy) : "";
}

}  // namespace rollcast::cli
