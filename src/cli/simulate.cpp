#include "simulate.hpp"

#include <algorithm>
#include <optional>

#include <rollcast/rollcast.hpp>

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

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

}  // namespace

Report run_evaluate(const Job& job) {
  const Arguments& given = job.arguments;
  const Ranks& ranks = given.ranks();
  const std::uint64_t episodes = job.share("--episodes", given.episodes, kDefaultEpisodes);
  const bool has_table = !job.model.environment;
  if (!given.out.empty() && !(has_table && given.controller.empty())) {
    throw InvalidArgument(
        "--out writes each state's exact value; expected a table, and a --policy");
  }
  std::optional<ValuesWriter> file;
  if (!given.out.empty() && given.leads()) file.emplace(given.out, job.instances());
  Stopwatch watch;
  MeanValue exact;
  Estimate sampled;
  const auto visit = [&](const Context& context, const Mdp& chunk) {
    const Acting acting = job.acting(context, chunk);
    if (has_table) {
      const Values values =
          evaluate(context, acting.environment.tables(), acting.policy, given.solve);
      exact += values;
      if (file) file->append(chunk, values);
    }
    sampled += watch.time([&] {
      return estimate(context, acting.environment, acting.policy,
                      {episodes * chunk.instances(), given.seed});
    });
    sampled.instance_returns.clear();  // They would grow with the family.
  };
  const std::uint64_t steps = job.first.horizon().value_or(kDefaultSteps);
  // Whole instances also share out the exact values, but the file needs all of those in one place.
  if (ranks.size() > 1 && job.instances() >= ranks.size() && given.out.empty()) {
    Portion own = ranks.portion(job.instances(), 1);
    own.replicas = episodes;
    job.for_each_chunk(own, steps, visit);
    exact = combined(ranks, exact);
    sampled = combined(ranks, sampled);
  } else {
    job.for_each_chunk(episodes, steps, visit);
  }
  if (file) file->commit();
  Report report = job.report({{"exact_value", has_table ? Json(exact.value()) : Json()},
                              {"error_bound", has_table ? Json(exact.error_bound()) : Json()},
                              {"mean_return", sampled.mean_return},
                              {"standard_error", sampled.standard_error},
                              {"mean_length", sampled.mean_length},
                              {"episodes", sampled.episodes},
                              {"digest", digest_text(sampled.digest)}});
  add_speed(report, sampled.backend, watch.seconds(ranks), sampled.steps);
  return report;
}

Report run_rollout(const Job& job) {
  constexpr std::uint64_t kTransitionsInMemory = 1U << 20;
  const Arguments& given = job.arguments;
  const Ranks& ranks = given.ranks();
  const Portion own = ranks.portion(job.instances(), job.share("--envs", given.envs, kDefaultEnvs));
  const std::uint64_t steps = given.steps.value_or(kDefaultSteps);
  std::optional<LogWriter> log;
  if (!given.out.empty() && !own.spare)
    log.emplace(ranks.own_file(given.out), job.instances(), own);
  const bool records = given.record || log;
  Stopwatch setup;
  Stopwatch watch;
  Statistics seen;
  Backend backend{};
  job.for_each_chunk(own, steps, [&](const Context& context, const Mdp& chunk) {
    const Acting acting = job.acting(context, chunk);
    const Mdp& tables = acting.environment.tables();
    const std::uint64_t envs = own.replicas * chunk.instances();
    Simulator simulator = setup.time([&] {
      return Simulator(context, acting.environment, acting.policy,
                       {envs, given.seed, given.first_replica + own.first_replica}, steps);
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
  seen = combined(ranks, seen);
  commit_together(ranks, [&] {
    if (log) log->commit();
  });

  Report report = job.report({{"steps", seen.steps},
                              {"episodes", seen.episodes},
                              {"digest", digest_text(seen.digest)},
                              {"setup_seconds", setup.seconds(ranks)}});
  add_speed(report, backend, watch.seconds(ranks), seen.steps);
  return report;
}

}  // namespace rollcast::cli
