#include "commands.hpp"

#include <filesystem>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <rollcast/rollcast.hpp>

#include "bandit.hpp"
#include "imitate.hpp"
#include "job.hpp"
#include "learn.hpp"
#include "offline.hpp"
#include "one_job.hpp"
#include "simulate.hpp"

namespace rollcast::cli {
namespace {

Report list_what_exists() {
  Report report;
  for (const auto& [key, list] : {std::pair("built_ins", built_ins()),
                                  {"bandits", built_in_bandits()},
                                  {"agents", built_in_agents()},
                                  {"online_agents", built_in_online_agents()}}) {
    for (const BuiltIn& entry : list) {
      report.fields[key].push_back(
          {{"name", entry.name}, {"parameters", entry.parameters}, {"summary", entry.summary}});
    }
  }
  const auto add_backend = [&](Backend backend, bool available, const std::string& detail) {
    report.fields["backends"].push_back(
        {{"name", to_string(backend)}, {"available", available}, {"detail", detail}});
  };
  const std::string obstacle = cuda_obstacle();
  add_backend(Backend::kCuda, obstacle.empty(),
              obstacle.empty() ? Context::cuda().description() : obstacle);
  add_backend(
      Backend::kCpu, true,
      fmt::format("{} threads; {}", Context::cpu().threads(), fmt::join(instruction_sets(), ", ")));
  add_backend(Backend::kReference, true, "one environment at a time");
  return report;
}

Report run_info(const Job& job) {
  if (!job.arguments.out.empty())
    save_mdp(job.arguments.out, job.model.family.make_all(job.context));
  return job.report({{"states", job.first.states()},
                     {"actions", job.first.actions()},
                     {"observations", job.first.observations()},
                     {"instances", job.instances()},
                     {"outcomes", job.first.outcome_count()}});
}

Report run_solve(const Job& job) {
  const std::filesystem::path out = job.arguments.out;
  const bool policy_alone =
      job.instances() == 1 && !out.empty() && strcasecmp(out.extension().c_str(), ".npz") != 0;
  if (policy_alone) check_can_save_policy(out);
  std::optional<SolutionWriter> file;
  if (!policy_alone && !out.empty()) file.emplace(out, job.instances());
  Stopwatch watch;
  MeanValue mean;
  std::string picture;
  constexpr std::uint64_t kTypicalSweeps = 20;
  job.for_each_chunk(job.first.outcome_count(), job.first.horizon().value_or(kTypicalSweeps),
                     [&](const Context& context, const Mdp& chunk) {
                       const Solution solution =
                           watch.time([&] { return solve(context, chunk, job.arguments.solve); });
                       mean += solution;
                       if (file) file->append(chunk, solution, context);
                       if (policy_alone) save_policy(out, chunk, solution.policy);
                       picture = job.picture(solution.policy);
                     });
  if (file) file->commit();
  Report report = job.report({{"value", mean.value()}, {"error_bound", mean.error_bound()}});
  report.picture = picture;
  add_speed(report, mean.backend(), watch.seconds(), job.instances());
  return report;
}

}  // namespace

Report run_command(const Arguments& arguments) {
  check_one_job(arguments);
  if (arguments.command == "info" && arguments.model.empty()) return list_what_exists();
  if (arguments.command == "bandit") return run_bandit(arguments);
  if (arguments.command == "ope") return run_ope(arguments);
  if (arguments.command == "fit") return run_fit(arguments);
  if (arguments.command == "clone" && arguments.model.empty()) return run_clone_log(arguments);
  const std::map<std::string, Report (*)(const Job&)> commands{
      {"info", run_info},         {"convert", run_info},    {"solve", run_solve},
      {"evaluate", run_evaluate}, {"rollout", run_rollout}, {"clone", run_clone},
      {"dagger", run_dagger},     {"learn", run_learn}};
  return commands.at(arguments.command)(Job(arguments));
}

}  // namespace rollcast::cli
