#include "imitate.hpp"

#include <rollcast/rollcast.hpp>

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;

/// What both commands start from.
struct Lesson {
  Mdp mdp;
  Learner learner;
  Expert expert;

  explicit Lesson(const Job& job)
      : mdp(job.model.family.make_all(job.context)),
        learner(learner_of(job.arguments.imitation, mdp)),
        expert(Expert::noisy(mdp, job.policy(job.arguments.imitation.expert, job.context, mdp),
                             job.arguments.imitation.noise)) {}
};

/// Refuses files that could not be written, before the work that is to fill them.
void check_outputs(const Arguments& given) {
  check_distinct(
      {given.out, given.imitation.data, given.imitation.checkpoint, given.imitation.from});
  if (!given.out.empty() && given.leads()) check_can_save_policy(given.out);
  if (!given.imitation.data.empty() && given.leads()) check_can_save_table(given.imitation.data);
  if (given.imitation.trajectories && given.imitation.data.empty()) {
    throw InvalidArgument("--trajectories needs --data, to say where they go");
  }
}

/// Those that DaggerOptions and CloneOptions share.
template <class Options>
Options options_of(const Job& job, const Lesson& lesson) {
  const Arguments& given = job.arguments;
  return {.learner = lesson.learner,
          .repeats = given.imitation.repeats,
          .first_repeat = given.imitation.first_repeat,
          .seed = given.seed,
          .keep_trajectories = given.imitation.trajectories,
          .max_queries = given.imitation.max_queries,
          .test_episodes = given.imitation.test_episodes,
          .diagnostics = given.imitation.diagnostics && !given.imitation.test_episodes &&
                         !job.model.environment,
          .exact = given.solve};
}

Json fields_of(const Diagnostics& found) {
  return {{"error_on_expert", found.error_on_expert},
          {"error_on_learner", found.error_on_learner},
          {"unlabelled", found.unlabelled},
          {"occupancy_ratio", found.occupancy_ratio}};
}

/// Writes the files, and reports `own` fields before those that both commands have.
Report conclude(const Job& job, const Mdp& mdp, const DaggerResult& result, const Json& own) {
  const Arguments& given = job.arguments;
  commit_together(given.ranks(), [&] {
    if (!given.out.empty() && given.leads()) save_policy(given.out, mdp, result.policy);
    if (!given.imitation.data.empty() && given.leads())
      save_data_set(given.imitation.data, mdp, result.data);
  });
  Report report = job.report({{"expert_value", result.expert_value}, {"value", result.value}});
  if (result.policies.size() > 1) report.fields["standard_error"] = result.standard_error;
  report.fields["gap"] = result.expert_value - result.value;
  report.fields.update(own);
  report.fields.update({{"labels", result.labels},
                        {"queries", result.queries},
                        {"digest", digest_text(result.digest)}});
  report.picture = job.picture(result.policy);
  return report;
}

Report clone_from_file(const Job& job, const Lesson& lesson) {
  const Arguments& given = job.arguments;
  const DataSet data = load_data_set(given.imitation.from, lesson.mdp, lesson.learner.needs_steps);
  Stopwatch watch;
  const Policy policy =
      watch.time([&] { return clone(job.context, lesson.mdp, data, lesson.learner); });
  if (!given.out.empty()) save_policy(given.out, lesson.mdp, policy);
  const auto value_of = [&](const Policy& acting) {
    if (job.model.environment) {
      return estimate(job.context, job.environment(lesson.mdp), acting, {.seed = given.seed})
          .mean_return;
    }
    return evaluate(job.context, lesson.mdp, acting, given.solve).value;
  };
  const double experts = value_of(lesson.expert.table().value_or(policy));
  const double value = value_of(policy);
  Report report = job.report({{"expert_value", experts},
                              {"value", value},
                              {"gap", experts - value},
                              {"labels", data.labels()}});
  report.picture = job.picture(policy);
  add_speed(report, Backend::kCpu, watch.seconds(), data.labels());
  return report;
}

}  // namespace

Learner learner_of(const ImitationArguments& given, const Mdp& mdp) {
  const bool softmax = given.learner.starts_with("softmax");
  if (softmax == given.features.empty()) {
    throw InvalidArgument(softmax ? "a softmax learner needs --features"
                                  : "--features needs --learner softmax");
  }
  if (!softmax)
    return table_learner(
        {.frequencies = given.learner == "frequencies", .per_step = given.per_step});
  if (given.per_step)
    throw InvalidArgument(
        "--per-step and --pooled are for tables; a softmax learner pools the steps");
  return softmax_learner(load_features(given.features, mdp),
                         {.greedy = given.learner == "softmax-greedy"});
}

Report run_clone(const Job& job) {
  const Arguments& given = job.arguments;
  check_outputs(given);
  const Lesson lesson(job);
  if (!given.imitation.from.empty()) return clone_from_file(job, lesson);
  auto options = options_of<CloneOptions>(job, lesson);
  options.episodes = job.share("--episodes", given.episodes, options.episodes) * job.instances();
  Stopwatch watch;
  const DaggerResult result = watch.time(
      [&] { return clone(job.context, job.environment(lesson.mdp), lesson.expert, options); });
  Report report =
      conclude(job, lesson.mdp, result,
               options.diagnostics ? fields_of(result.rounds.front().diagnostics) : Json::object());
  add_speed(report, result.backend, watch.seconds(), result.labels);
  return report;
}

Report run_dagger(const Job& job) {
  const Arguments& given = job.arguments;
  check_outputs(given);
  const Lesson lesson(job);
  auto options = options_of<DaggerOptions>(job, lesson);
  options.rounds = given.imitation.rounds;
  options.envs = job.share("--envs", given.envs, options.envs) * job.instances();
  options.steps = given.steps;
  options.beta = beta_schedule(given.imitation.beta, options.rounds);
  options.checkpoint = given.imitation.checkpoint;
  Stopwatch watch;
  const DaggerResult result = watch.time(
      [&] { return dagger(job.context, job.environment(lesson.mdp), lesson.expert, options); });

  Json own;
  for (const DaggerRound& round : result.rounds) {
    Json row{{"round", own["rounds"].size()}, {"beta", round.beta}, {"value", round.value}};
    if (options.repeats > 1) row["standard_error"] = round.standard_error;
    row.update({{"gap", round.gap}, {"labels", round.labels}});
    if (options.diagnostics) row.update(fields_of(round.diagnostics));
    own["rounds"].push_back(row);
  }
  if (result.best_rounds.size() == 1) own["best_round"] = result.best_rounds.front();
  if (options.max_queries) own["out_of_queries"] = result.out_of_queries;
  Report report = conclude(job, lesson.mdp, result, own);
  const std::uint32_t resumed = result.resumed_rounds;
  add_speed(report, result.backend, watch.seconds(),
            result.labels - (resumed > 0 ? result.rounds[resumed - 1].labels : 0));
  return report;
}

}  // namespace rollcast::cli
