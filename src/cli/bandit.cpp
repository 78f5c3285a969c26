#include "bandit.hpp"

#include <vector>

#include <rollcast/rollcast.hpp>

#include "job.hpp"

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

Json fields_of(const PlayResult& result) {
  const CurvePoint& end = result.curve.back();
  return {{"mean_regret", end.pseudo_regret.mean},
          {"standard_error", end.pseudo_regret.standard_error},
          {"realised_regret", end.realised_regret.mean},
          {"mean_reward", end.mean_reward},
          {"best_arm_rate", end.best_arm_rate},
          {"digest", digest_text(result.digest)}};
}

}  // namespace

Report run_bandit(const Arguments& given) {
  const BanditArguments& own = given.bandit;
  const Context context(given.context);
  const Bandit bandit = open_bandit(given.model);
  std::vector<std::string> names = own.agents;
  if (names.empty()) names.emplace_back(bandit.dimension > 0 ? "linucb" : "thompson");
  if (!own.history.empty() && names.size() > 1)
    throw InvalidArgument("--history is of one agent; expected one --agent");
  // Whatever is wrong with the last agent or a file should not wait for the first agent's runs.
  std::vector<Agent> agents;
  agents.reserve(names.size());
  for (const std::string& name : names) check_fits(agents.emplace_back(open_agent(name)), bandit);
  check_distinct({given.out, own.history});
  const auto history_file = check_agents_outputs(given, own.history);

  PlayOptions options{.runs = own.runs,
                      .rounds = own.rounds,
                      .seed = given.seed,
                      .first_run = own.first_run,
                      .checkpoints = even_checkpoints(own.rounds, own.checkpoints),
                      .record = !own.history.empty()};
  if (given.out.empty()) options.quantiles.clear();  // Only the file has a place for them.
  Stopwatch watch;
  std::vector<NamedResult> results;
  results.reserve(agents.size());
  for (std::size_t i = 0; i < agents.size(); ++i) {
    results.push_back(
        {names[i], watch.time([&] { return play(context, bandit, agents[i], options); })});
  }
  commit_together(given.ranks(), [&] {
    if (!given.out.empty() && given.leads()) save_curves(given.out, results);
    if (const auto& history = results.front().result.history)
      save_history(history_file, bandit, *history);
  });

  Report report{.fields = {{"arms", bandit.arms}, {"runs", own.runs}, {"rounds", own.rounds}}};
  for (const auto& [name, result] : results) {
    Json row{{"agent", name}};
    row.update(fields_of(result));
    report.fields["agents"].push_back(row);
  }
  if (given.json) report.fields.update(fields_of(results.front().result));
  add_speed(report, results.front().result.backend, watch.seconds(),
            own.runs * own.rounds * results.size());
  return report;
}

}  // namespace rollcast::cli
