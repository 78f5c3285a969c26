#include "learn.hpp"

#include <string>
#include <vector>

#include <rollcast/rollcast.hpp>

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

Json fields_of(const LearnResult& result, bool may_be_endless) {
  const LearningPoint& end = result.curve.back();
  Json fields{{"value", end.value.mean}, {"standard_error", end.value.standard_error}};
  if (may_be_endless) fields["endless_runs"] = end.endless_runs;
  fields.update({{"mean_return", result.mean_return.mean}, {"digest", digest_text(result.digest)}});
  return fields;
}

/// Whatever is wrong with a file should not wait for the runs. Returns this rank's history.
std::filesystem::path check_outputs(const Arguments& given, std::size_t agents) {
  const LearnArguments& own = given.learn;
  if (agents > 1 && !(own.history.empty() && own.save_policy.empty())) {
    throw InvalidArgument("--history and --save-policy are of one agent; expected one --agent");
  }
  check_distinct({given.out, own.history, own.save_policy});
  if (!own.save_policy.empty() && given.leads()) check_can_save_policy(own.save_policy);
  return check_agents_outputs(given, own.history);
}

LearnOptions options_of(const Job& job) {
  const Arguments& given = job.arguments;
  const LearnArguments& own = given.learn;
  LearnOptions options{.runs = job.share("--runs", own.runs, LearnOptions{}.runs) * job.instances(),
                       .steps = own.steps,
                       .episodes = own.episodes,
                       .seed = given.seed,
                       .first_run = own.first_run,
                       .record = !own.history.empty(),
                       .exact = given.solve};
  // Only the file has a place for a curve.
  if (given.out.empty()) return options;
  options.checkpoints = even_checkpoints(own.episodes.value_or(own.steps), own.checkpoints);
  return options;
}

}  // namespace

Report run_learn(const Job& job) {
  const Arguments& given = job.arguments;
  if (job.model.environment) {
    throw InvalidArgument(
        "learn needs a table, to judge the policies exactly; expected discretised=true");
  }
  std::vector<std::string> names = given.learn.agents;
  if (names.empty()) names.emplace_back("q-learning");
  const auto history_file = check_outputs(given, names.size());
  const LearnOptions options = options_of(job);
  const Mdp mdp = job.model.family.make_all(job.context);
  std::vector<OnlineAgent> agents;
  agents.reserve(names.size());
  for (const std::string& name : names)
    check_fits(agents.emplace_back(open_online_agent(name)), mdp);

  Stopwatch watch;
  std::vector<NamedLearning> results;
  results.reserve(agents.size());
  for (std::size_t i = 0; i < agents.size(); ++i) {
    results.push_back(
        {names[i], watch.time([&] { return learn(job.context, mdp, agents[i], options); })});
  }
  const LearnResult& first = results.front().result;
  commit_together(given.ranks(), [&] {
    if (!given.out.empty() && given.leads()) save_curves(given.out, results);
    if (first.history) save_history(history_file, mdp, *first.history);
    if (!given.learn.save_policy.empty() && given.leads())
      save_policy(given.learn.save_policy, job.first, first.policies.front());
  });

  const bool may_be_endless = !mdp.horizon() && mdp.discount() == 1;
  Report report = job.report({{"runs", options.runs}, {"optimal_value", first.optimal_value}});
  std::uint64_t steps = 0;
  for (const auto& [name, result] : results) {
    Json row{{"agent", name}};
    row.update(fields_of(result, may_be_endless));
    report.fields["agents"].push_back(row);
    steps += result.steps;
  }
  if (given.json) report.fields.update(fields_of(first, may_be_endless));
  report.fields["steps"] = steps;
  if (results.size() == 1) report.picture = job.picture(first.policies.front());
  add_speed(report, first.backend, watch.seconds(), steps);
  return report;
}

}  // namespace rollcast::cli
