#include "commands.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <strings.h>

#include <rollcast/rollcast.hpp>

#include "bandit.hpp"
#include "imitate.hpp"
#include "job.hpp"
#include "learn.hpp"
#include "offline.hpp"

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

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

/// A writer of the file that --out names, if it names one.
template <class Writer>
std::optional<Writer> open_out(const Job& job) {
  if (job.arguments.out.empty()) return std::nullopt;
  return Writer(job.arguments.out, job.instances());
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
  auto file = policy_alone ? std::nullopt : open_out<SolutionWriter>(job);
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

Report run_evaluate(const Job& job) {
  const Arguments& given = job.arguments;
  const std::uint64_t episodes = job.share("--episodes", given.episodes, kDefaultEpisodes);
  const bool has_table = !job.model.environment;
  if (!given.out.empty() && !(has_table && given.controller.empty())) {
    throw InvalidArgument(
        "--out writes each state's exact value; expected a table, and a --policy");
  }
  auto file = open_out<ValuesWriter>(job);
  Stopwatch watch;
  MeanValue exact;
  Estimate sampled;
  job.for_each_chunk(episodes, job.first.horizon().value_or(kDefaultSteps),
                     [&](const Context& context, const Mdp& chunk) {
                       const Acting acting = job.acting(context, chunk);
                       if (has_table) {
                         const Values values = evaluate(context, acting.environment.tables(),
                                                        acting.policy, given.solve);
                         exact += values;
                         if (file) file->append(chunk, values);
                       }
                       sampled += watch.time([&] {
                         return estimate(context, acting.environment, acting.policy,
                                         {episodes * chunk.instances(), given.seed});
                       });
                       sampled.instance_returns.clear();  // They would grow with the family.
                     });
  if (file) file->commit();
  Report report = job.report({{"exact_value", has_table ? Json(exact.value()) : Json()},
                              {"error_bound", has_table ? Json(exact.error_bound()) : Json()},
                              {"mean_return", sampled.mean_return},
                              {"standard_error", sampled.standard_error},
                              {"mean_length", sampled.mean_length},
                              {"episodes", sampled.episodes},
                              {"digest", digest_text(sampled.digest)}});
  add_speed(report, sampled.backend, watch.seconds(), sampled.steps);
  return report;
}

/// Records `steps` steps, as many at a time as `record` holds, and adds them to `log` if there is
/// one.
void record_steps(Simulator& simulator, Trajectories record, std::uint64_t steps, Stopwatch& watch,
                  std::optional<LogWriter>& log) {
  const Context& context = simulator.context();
  context.synchronize();
  std::uint64_t taken = 0;
  do {
    if (taken > 0) context.report(static_cast<double>(taken) / static_cast<double>(steps));
    record.steps = std::min(record.steps, steps - taken);
    taken += watch.time([&] {
      simulator.record(record);
      context.synchronize();
      return record.steps;
    });
    if (log) log->append(record);
  } while (taken < steps);
}

Report run_rollout(const Job& job) {
  constexpr std::uint64_t kTransitionsInMemory = 1U << 20;
  const Arguments& given = job.arguments;
  const std::uint64_t replicas = job.share("--envs", given.envs, kDefaultEnvs);
  const std::uint64_t steps = given.steps.value_or(kDefaultSteps);
  auto log = open_out<LogWriter>(job);
  const bool records = given.record || log;
  Stopwatch setup;
  Stopwatch watch;
  Statistics seen;
  Backend backend{};
  job.for_each_chunk(replicas, steps, [&](const Context& context, const Mdp& chunk) {
    const Acting acting = job.acting(context, chunk);
    const Mdp& tables = acting.environment.tables();
    const std::uint64_t envs = replicas * chunk.instances();
    Simulator simulator = setup.time([&] {
      return Simulator(context, acting.environment, acting.policy,
                       {envs, given.seed, given.first_replica}, steps);
    });
    if (log) log->begin(tables, acting.policy);
    if (records) {
      const std::uint64_t held = log ? std::min(steps, kTransitionsInMemory / envs + 1) : steps;
      record_steps(simulator, Trajectories::allocate(simulator.context(), tables, held, envs),
                   steps, watch, log);
    }
    seen += watch.time([&] {
      if (!records) simulator.run(steps);
      return simulator.statistics();
    });
    backend = simulator.context().backend();
  });
  if (log) log->commit();

  Report report = job.report({{"steps", seen.steps},
                              {"episodes", seen.episodes},
                              {"digest", digest_text(seen.digest)},
                              {"setup_seconds", setup.seconds()}});
  add_speed(report, backend, watch.seconds(), seen.steps);
  return report;
}

}  // namespace

Report run_command(const Arguments& arguments) {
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
