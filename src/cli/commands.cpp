#include "commands.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include <fmt/format.h>

#include <rollcast/rollcast.hpp>

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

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

 private:
  std::chrono::duration<double> elapsed_{};
};

NamedModel open_as_asked(const Arguments& given) {
  NamedModel model = open_model(given.model, given.seed);
  if (given.horizon || given.no_horizon) model.family = model.family.with_horizon(given.horizon);
  if (given.discount) model.family = model.family.with_discount(*given.discount);
  return model;
}

/// What every command on a model starts from.
struct Job {
  const Arguments& arguments;
  Context context;
  NamedModel model;
  Mdp mdp = model.family.make_all(context);

  explicit Job(const Arguments& given)
      : arguments(given), context(given.context), model(open_as_asked(given)) {}

  [[nodiscard]] Policy policy() const {
    if (arguments.policy == "uniform") return Policy::uniform();
    if (arguments.policy == "optimal") return solve(context, mdp, arguments.solve).policy;
    return load_policy(arguments.policy, mdp);
  }

  /// The count that was given, or else `usual` rounded up to a multiple of the instances.
  [[nodiscard]] std::uint64_t count(std::optional<std::uint64_t> given, std::uint64_t usual) const {
    return given.value_or((usual + mdp.instances() - 1) / mdp.instances() * mdp.instances());
  }

  /// A report that starts with the horizon and the discount, which may be the model's own.
  [[nodiscard]] Report report(const Json& results) const {
    const auto horizon = mdp.horizon();
    Report made{
        .fields = {{"horizon", horizon ? Json(*horizon) : Json()}, {"discount", mdp.discount()}}};
    made.fields.update(results);
    return made;
  }

  /// Writes the policy that a command found, and draws it if the model is a grid.
  void deliver(const Policy& found, Report& report) const {
    if (!arguments.out.empty()) save_policy(arguments.out, mdp, found);
    constexpr std::size_t kWidestPicture = 64;
    if (!model.grid || model.grid->rows.front().size() > kWidestPicture) return;
    report.picture = draw_policy(model, found);
  }
};

void add_speed(Report& report, Backend backend, const Stopwatch& watch, std::uint64_t work) {
  report.fields.update({{"backend", to_string(backend)},
                        {"seconds", watch.seconds()},
                        {"per_second", static_cast<double>(work) / watch.seconds()}});
}

/// As text, since many JSON readers would round a 64-bit number.
std::string digest_text(std::uint64_t digest) { return fmt::format("{:#018x}", digest); }

Report list_what_exists() {
  Report report;
  for (const BuiltIn& model : built_ins()) {
    report.fields["built_ins"].push_back(
        {{"name", model.name}, {"parameters", model.parameters}, {"summary", model.summary}});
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
  if (!job.arguments.out.empty()) save_mdp(job.arguments.out, job.mdp);
  return job.report({{"states", job.mdp.states()},
                     {"actions", job.mdp.actions()},
                     {"instances", job.mdp.instances()},
                     {"outcomes", job.mdp.outcome_count()}});
}

Report run_solve(const Job& job) {
  Stopwatch watch;
  const Solution solution =
      watch.time([&] { return solve(job.context, job.mdp, job.arguments.solve); });
  Report report = job.report({{"value", solution.value}, {"error_bound", solution.error_bound}});
  add_speed(report, solution.backend, watch, job.mdp.instances());
  job.deliver(solution.policy, report);
  return report;
}

Report run_evaluate(const Job& job) {
  const Policy policy = job.policy();
  const Values exact = evaluate(job.context, job.mdp, policy, job.arguments.solve);
  const EstimateOptions options{.episodes = job.count(job.arguments.episodes, kDefaultEpisodes),
                                .seed = job.arguments.seed};
  Stopwatch watch;
  const Estimate sampled =
      watch.time([&] { return estimate(job.context, job.mdp, policy, options); });
  if (!job.arguments.out.empty()) save_values(job.arguments.out, job.mdp, exact);
  Report report = job.report({{"exact_value", exact.value},
                              {"error_bound", exact.error_bound},
                              {"mean_return", sampled.mean_return},
                              {"standard_error", sampled.standard_error},
                              {"mean_length", sampled.mean_length},
                              {"episodes", sampled.episodes},
                              {"digest", digest_text(sampled.digest)}});
  add_speed(report, sampled.backend, watch, sampled.steps);
  return report;
}

/// Records `steps` steps, `chunk` at a time, and passes each chunk to `keep`.
template <class Keep>
void record_in_chunks(const Job& job, Simulator& simulator, std::uint64_t envs, std::uint64_t steps,
                      std::uint64_t chunk, Stopwatch& watch, const Keep& keep) {
  Trajectories record =
      Trajectories::allocate(simulator.context(), job.mdp, std::min(chunk, steps), envs);
  simulator.context().synchronize();
  for (std::uint64_t taken = 0; taken < steps; taken += record.steps) {
    if (taken > 0) job.context.report(static_cast<double>(taken) / static_cast<double>(steps));
    record.steps = std::min(record.steps, steps - taken);
    watch.time([&] {
      simulator.record(record);
      simulator.context().synchronize();
      return 0;
    });
    keep(record);
  }
}

Report run_rollout(const Job& job) {
  const Arguments& given = job.arguments;
  const Policy policy = job.policy();
  const std::uint64_t envs = job.count(given.envs, kDefaultEnvs);
  const std::uint64_t steps = given.steps.value_or(kDefaultSteps);
  Stopwatch setup;
  Simulator simulator = setup.time([&] {
    return Simulator(job.context, job.mdp, policy, {envs, given.seed, given.first_replica}, steps);
  });

  Stopwatch watch;
  const bool records = given.record || !given.out.empty();
  if (!given.out.empty()) {
    constexpr std::uint64_t kTransitionsInMemory = 1U << 20;
    LogWriter log(given.out, job.mdp, policy);
    record_in_chunks(job, simulator, envs, steps, kTransitionsInMemory / envs + 1, watch,
                     [&](const Trajectories& record) { log.append(record); });
    log.commit();
  } else if (records) {
    record_in_chunks(job, simulator, envs, steps, steps, watch, [](const Trajectories&) {});
  }
  const Statistics seen = watch.time([&] {
    if (!records) simulator.run(steps);
    return simulator.statistics();
  });

  Report report = job.report({{"steps", seen.steps},
                              {"episodes", seen.episodes},
                              {"digest", digest_text(seen.digest)},
                              {"setup_seconds", setup.seconds()}});
  add_speed(report, simulator.context().backend(), watch, seen.steps);
  return report;
}

Report run_dagger(const Job& job) {
  const Arguments& given = job.arguments;
  const Policy expert = solve(job.context, job.mdp, given.solve).policy;
  const DaggerOptions options{.rounds = given.rounds,
                              .envs = job.count(given.envs, kDefaultEnvs),
                              .steps = given.steps,
                              .seed = given.seed,
                              .exact = given.solve};
  Stopwatch watch;
  const DaggerResult result =
      watch.time([&] { return dagger(job.context, job.mdp, expert, options); });
  Json rounds;
  for (const DaggerRound& round : result.rounds) {
    rounds.push_back({{"round", rounds.size()}, {"value", round.value}, {"labels", round.labels}});
  }
  Report report = job.report({{"rounds", rounds},
                              {"expert_value", result.expert_value},
                              {"value", result.value},
                              {"best_round", result.best_round},
                              {"labels", result.labels},
                              {"digest", digest_text(result.digest)}});
  add_speed(report, result.backend, watch, result.labels);
  job.deliver(result.policy, report);
  return report;
}

}  // namespace

Report run_command(const Arguments& arguments) {
  if (arguments.command == "info" && arguments.model.empty()) return list_what_exists();
  const std::map<std::string, Report (*)(const Job&)> commands{{"info", run_info},
                                                               {"solve", run_solve},
                                                               {"evaluate", run_evaluate},
                                                               {"rollout", run_rollout},
                                                               {"dagger", run_dagger}};
  return commands.at(arguments.command)(Job(arguments));
}

}  // namespace rollcast::cli
