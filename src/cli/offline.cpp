#include "offline.hpp"

#include <filesystem>
#include <string>

#include <strings.h>

#include <rollcast/rollcast.hpp>

#include "imitate.hpp"
#include "job.hpp"

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

/// A log, with the horizon and the discount that were asked for.
struct Logged {
  Context context;
  bool has_table = false;  ///< Exact values can be found in `log.tables`.
  Log log;

  Logged(const Arguments& given, const std::string& path, LoadLogOptions options)
      : context(given.context), log(load_log(path, with_model(given, std::move(options)))) {
    log.tables = as_asked(log.tables, given);
  }

  [[nodiscard]] Report report() const { return report_on(log.tables); }

 private:
  LoadLogOptions with_model(const Arguments& given, LoadLogOptions options) {
    options.threads = given.context.threads;
    if (given.offline.model.empty()) return options;
    const NamedModel model = open_model(given.offline.model, given.seed, load_options(given));
    if (model.family.size() > 1)
      throw InvalidArgument("--model has several instances; expected one");
    has_table = !model.environment;
    options.model =
        model.environment ? model.environment->tables() : model.family.make_all(context);
    return options;
  }
};

Policy target_of(const Arguments& given, const Logged& logged) {
  if (given.policy == "uniform") return Policy::uniform();
  if (given.policy != "optimal") return load_policy(given.policy, logged.log.tables);
  if (!logged.has_table)
    throw InvalidArgument("the optimal policy needs --model, with a table to solve");
  return solve(logged.context, logged.log.tables, given.solve).policy;
}

/// Null if the policy may never end.
Json exact_value(const Arguments& given, const Logged& logged, const Policy& policy) {
  try {
    return evaluate(logged.context, logged.log.tables, policy, given.solve).value;
  } catch (const EndlessEpisode&) {
    return {};
  }
}

void add_estimates(Report& report, const OffPolicyResult& result, bool as_json) {
  for (const auto& [name, estimate] : result.estimates()) {
    const Json fields{{"value", estimate.value},
                      {"standard_error", estimate.standard_error},
                      {"reliable", estimate.reliable}};
    if (as_json) {
      report.fields["estimates"][std::string(name)] = fields;
    } else if (result.supported) {
      report.fields["estimates"].push_back({{"estimator", name}});
      report.fields["estimates"].back().update(fields);
    }
  }
  if (as_json) report.fields["warnings"] = result.warnings;
  for (const std::string& warning : result.warnings)
    report.picture += "Warning: " + warning + ".\n";
}

}  // namespace

Report run_ope(const Arguments& given) {
  check_distinct({given.out, given.model});
  const bool is_file = given.policy != "uniform" && given.policy != "optimal";
  const Logged logged(given, given.model, {.policy = is_file ? given.policy : ""});
  const Policy policy = target_of(given, logged);
  Stopwatch watch;
  const OffPolicyResult result =
      watch.time([&] { return evaluate_off_policy(logged.context, logged.log, policy); });
  if (!given.out.empty()) save_estimates(given.out, result);

  Report report = logged.report();
  add_estimates(report, result, given.json);
  if (logged.has_table) report.fields["exact_value"] = exact_value(given, logged, policy);
  report.fields.update({{"supported", result.supported},
                        {"lower_bound", result.lower_bound},
                        {"upper_bound", result.upper_bound},
                        {"lowest_reward", result.lowest_reward},
                        {"highest_reward", result.highest_reward},
                        {"episodes", result.episodes},
                        {"effective_sample_size", result.effective_sample_size}});
  add_speed(report, Backend::kCpu, watch.seconds(), result.steps);
  return report;
}

Report run_fit(const Arguments& given) {
  const std::string& policy_path = given.offline.save_policy;
  check_distinct({given.out, policy_path, given.model});
  if (!policy_path.empty()) check_can_save_policy(policy_path);
  const Logged logged(given, given.model, {});
  Stopwatch watch;
  const Fit fitted = watch.time([&] { return fit(logged.context, logged.log, given.offline.fit); });
  Report report = logged.report();
  if (!given.out.empty()) {
    // The horizon and the discount are the question, and no part of what was fitted.
    const bool holds_all =
        strcasecmp(std::filesystem::path(given.out).extension().c_str(), ".npz") == 0;
    save_mdp(given.out, holds_all ? fitted.mdp : fitted.mdp.with_horizon({}).with_discount(1));
    if (!holds_all && (fitted.mdp.horizon() || fitted.mdp.discount() < 1)) {
      report.picture =
          "The saved model has no horizon or discount: give them again, or save a .npz.\n";
    }
  }
  if (!policy_path.empty()) save_policy(policy_path, logged.log.tables, fitted.policy);

  report.fields.update({{"states", fitted.mdp.states()},
                        {"actions", fitted.mdp.actions()},
                        {"episodes", logged.log.episodes.size()},
                        {"value", fitted.value},
                        {"pessimistic_value", fitted.pessimistic_value}});
  if (logged.has_table) report.fields["exact_value"] = exact_value(given, logged, fitted.policy);
  add_speed(report, Backend::kCpu, watch.seconds(), logged.log.steps.size());
  return report;
}

Report run_clone_log(const Arguments& given) {
  const ImitationArguments& own = given.imitation;
  if (own.from.empty()) throw InvalidArgument("clone needs a MODEL, or a log in --from");
  check_distinct({given.out, own.from});
  const Logged logged(given, own.from, {.needs_rewards = false});
  const Mdp& tables = logged.log.tables;
  const DataSet data = labels_of(logged.log, own.per_step.value_or(false));
  Stopwatch watch;
  const Policy policy =
      watch.time([&] { return clone(logged.context, tables, data, learner_of(own, tables)); });
  if (!given.out.empty()) save_policy(given.out, tables, policy);
  Report report = logged.report();
  report.fields.update(
      {{"states", tables.states()}, {"actions", tables.actions()}, {"labels", data.labels()}});
  add_speed(report, Backend::kCpu, watch.seconds(), data.labels());
  return report;
}

}  // namespace rollcast::cli
