#include <utility>

#include <nanobind/stl/function.h>
#include <nanobind/stl/variant.h>

#include <rollcast/clone.hpp>
#include <rollcast/dagger.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "imitation_parts.hpp"
#include "models.hpp"

namespace rollcast::python {
namespace {

using Beta = std::variant<double, BetaSchedule>;
using Path = std::filesystem::path;
using Limit = std::optional<Count64>;

void bind_results(nb::module_& module) {
  const auto diagnostic = [](double Diagnostics::* field) {
    return [field](const DaggerRound& self) { return self.diagnostics.*field; };
  };
  result_class<DaggerRound>(module, "DaggerRound", "The learners once they are refitted.")
      .def_ro("value", &DaggerRound::value)
      .def_ro("standard_error", &DaggerRound::standard_error, "Over repeats; NaN for one.")
      .def_ro("gap", &DaggerRound::gap,
              "The expert's value less this; NaN if the expert is a function.")
      .def_ro("beta", &DaggerRound::beta)
      .def_ro("labels", &DaggerRound::labels)
      .def_ro("queries", &DaggerRound::queries)
      .def_prop_ro("values", listed(&DaggerRound::values), "Of each repeat and instance.")
      .def_prop_ro("error_on_expert", diagnostic(&Diagnostics::error_on_expert))
      .def_prop_ro("error_on_learner", diagnostic(&Diagnostics::error_on_learner))
      .def_prop_ro("unlabelled", diagnostic(&Diagnostics::unlabelled))
      .def_prop_ro("occupancy_ratio", diagnostic(&Diagnostics::occupancy_ratio));
  result_class<DaggerResult>(module, "DaggerResult", "Each learner as it was in its best round.")
      .def_ro("policy", &DaggerResult::policy, "Of the first repeat.")
      .def_ro("policies", &DaggerResult::policies)
      .def_ro("value", &DaggerResult::value)
      .def_ro("standard_error", &DaggerResult::standard_error)
      .def_ro("expert_value", &DaggerResult::expert_value, "NaN for a function.")
      .def_prop_ro("gap", [](const DaggerResult& self) { return self.expert_value - self.value; })
      .def_prop_ro("values", listed(&DaggerResult::values))
      .def_prop_ro("best_rounds", listed(&DaggerResult::best_rounds))
      .def_ro("labels", &DaggerResult::labels)
      .def_ro("queries", &DaggerResult::queries)
      .def_ro("out_of_queries", &DaggerResult::out_of_queries)
      .def_ro("rounds", &DaggerResult::rounds)
      .def_ro("data", &DaggerResult::data)
      .def_ro("digest", &DaggerResult::digest)
      .def_prop_ro("backend", [](const DaggerResult& self) { return to_string(self.backend); });
}

/// Binds `finish(self..., where, environment, expert, options)` with all of DAgger's arguments.
template <class... Self, class Scope, class Finish>
void def_dagger(Scope& scope, const char* name, const char* doc, const Finish& finish) {
  const DaggerOptions usual;
  scope.def(
      name,
      [finish](Self... self, const World& world, const ExpertLike& expert, Count32 rounds,
               Limit envs, Limit steps, Limit episodes, const Beta& beta,
               const LearnerLike& learner, const PolicyLike& first_policy, Count32 repeats,
               Count32 first_repeat, Count64 seed, bool keep_trajectories, Limit max_queries,
               Limit test_episodes, bool diagnostics, const std::optional<Path>& checkpoint,
               const Where* where) {
        const Environment environment = environment_of(world);
        const Mdp& tables = environment.tables();
        const double* const constant = std::get_if<double>(&beta);
        return finish(self..., where, environment, expert_of(expert, tables),
                      DaggerOptions{rounds,
                                    shared(envs, DaggerOptions{}.envs, tables),
                                    plain(steps),
                                    plain(episodes),
                                    constant != nullptr ? constant_beta(*constant)
                                                        : std::get<BetaSchedule>(beta),
                                    learner_of(learner),
                                    policy_of(first_policy, tables),
                                    repeats,
                                    first_repeat,
                                    seed,
                                    keep_trajectories,
                                    plain(max_queries),
                                    plain(test_episodes),
                                    diagnostics,
                                    {},
                                    checkpoint.value_or("")});
      },
      "mdp"_a, "expert"_a, nb::kw_only(), "rounds"_a = usual.rounds, "envs"_a = nb::none(),
      "steps"_a = nb::none(), "episodes"_a = nb::none(), "beta"_a = 0.0, "learner"_a = nb::none(),
      "first_policy"_a = "uniform", "repeats"_a = usual.repeats, "first_repeat"_a = 0, "seed"_a = 0,
      "keep_trajectories"_a = false, "max_queries"_a = nb::none(), "test_episodes"_a = nb::none(),
      "diagnostics"_a = true, "checkpoint"_a = nb::none(), context_arg(), doc);
}

void bind_rounds(nb::module_& module) {
  using Held = Exclusive<Dagger>;
  nb::class_<Held> bound(
      module, "Dagger",
      "DAgger, a round at a time: `run_round`, or `collect`, `label`, `aggregate` and `fit`.");
  def_dagger<Held*>(bound, "__init__",
                    "Takes the arguments of `dagger`. With a `checkpoint`, it resumes from that.",
                    [](Held* self, const Where* where, const Environment& environment,
                       const Expert& expert, const DaggerOptions& options) {
                      new (self) Held(where, [&](const Context& context) {
                        Dagger made(context, environment, expert, options);
                        if (!options.checkpoint.empty()) made.resume(options.checkpoint);
                        return made;
                      });
                    });
  bound
      .def("run_round",
           [](Held& self) {
             return self.use("dagger", [](Dagger& own) { return own.run_round(); });
           })
      .def(
          "collect",
          [](Held& self) { return self.use("collect", [](Dagger& own) { return own.collect(); }); },
          "Plays this round.")
      .def(
          "label",
          [](Held& self, DataSet data) {
            self.use("label", [&](Dagger& own) { own.label(data); });
            return data;
          },
          "collected"_a, "A copy, with the expert's labels where they were missing.")
      .def(
          "aggregate",
          [](Held& self, const DataSet& data) {
            self.use("aggregate", [&](Dagger& own) { own.aggregate(data); });
          },
          "labelled"_a)
      .def(
          "fit", [](Held& self) { return self.use("fit", [](Dagger& own) { return own.fit(); }); },
          "Refits and judges the learners, which ends the round.")
      .def("result",
           [](Held& self) { return self.use("result", [](Dagger& own) { return own.result(); }); })
      .def(
          "save",
          [](Held& self, const Path& path) {
            self.use("save", [&](Dagger& own) { own.save(path); });
          },
          "path"_a);
}

}  // namespace

void bind_imitation(nb::module_& module) {
  bind_results(module);
  bind_rounds(module);
  def_dagger(module, "dagger",
             "In each round the learner acts, the expert labels what it visits, and the learner is "
             "refitted.\n\n"
             "Each of `envs` (about 1,024) environments plays an episode a round, or `steps` "
             "steps. `beta` is the chance that\n"
             "the expert acts, or a function of the round. Learners are judged exactly, or by "
             "`test_episodes`.",
             [](const Where* where, const Environment& environment, const Expert& expert,
                const DaggerOptions& options) {
               return run(where, "dagger", [&](const Context& context) {
                 return dagger(context, environment, expert, options);
               });
             });
  module.def(
      "clone",
      [](const World& world, const ExpertLike& given, Limit episodes, const LearnerLike& learner,
         Count32 repeats, Count32 first_repeat, Count64 seed, bool keep_trajectories,
         Limit max_queries, Limit test_episodes, bool diagnostics, const Where* where) {
        const Environment environment = environment_of(world);
        const Expert expert = expert_of(given, environment.tables());
        const CloneOptions options{shared(episodes, CloneOptions{}.episodes, environment.tables()),
                                   learner_of(learner),
                                   repeats,
                                   first_repeat,
                                   seed,
                                   keep_trajectories,
                                   plain(max_queries),
                                   plain(test_episodes),
                                   diagnostics};
        return run(where, "clone", [&](const Context& context) {
          return clone(context, environment, expert, options);
        });
      },
      "mdp"_a, "expert"_a, nb::kw_only(), "episodes"_a = nb::none(), "learner"_a = nb::none(),
      "repeats"_a = 1, "first_repeat"_a = 0, "seed"_a = 0, "keep_trajectories"_a = false,
      "max_queries"_a = nb::none(), "test_episodes"_a = nb::none(), "diagnostics"_a = true,
      context_arg(), "Behaviour cloning from about 1,024 of the expert's own episodes.");
  module.def(
      "clone_labels",
      [](const Model& mdp, const DataSet& data, const LearnerLike& given, const Where* where) {
        const Learner learner = learner_of(given);
        return run(where, "clone",
                   [&](const Context& context) { return clone(context, mdp, data, learner); });
      },
      "mdp"_a, "data"_a, nb::kw_only(), "learner"_a = nb::none(), context_arg(),
      "Fits a learner to labels that you have.");
}

}  // namespace rollcast::python
