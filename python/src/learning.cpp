#include <rollcast/io.hpp>
#include <rollcast/learn.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "models.hpp"

namespace rollcast::python {
namespace {

/// With the sizes that its arrays have.
struct Learned : LearnResult {
  std::size_t sights;
  std::size_t actions;
};

MaybeArray q_of(nb::pointer_and_handle<Learned> self) {
  const Learned& own = *self.p;
  if (own.q_values.empty()) return nb::none();
  const std::size_t runs = own.values.size();
  Shape shape = table_shape(1, own.q_values.size() / runs / own.sights / own.actions,
                            {own.sights, own.actions});
  shape.insert(shape.begin(), runs);
  return nb::object(view(own.q_values, self.h, shape));
}

}  // namespace

void bind_learning(nb::module_& module) {
  result_class<LearningPoint>(module, "LearningPoint", "The runs at a checkpoint.")
      .def_ro("time", &LearningPoint::time, "In steps, or in episodes.")
      .def_ro("value", &LearningPoint::value,
              "Exact, of each run's greedy policy, over the runs that are not endless.")
      .def_ro("endless_runs", &LearningPoint::endless_runs)
      .def_ro("mean_return", &LearningPoint::mean_return, "Since the checkpoint before.")
      .def_ro("steps", &LearningPoint::steps)
      .def_ro("episodes", &LearningPoint::episodes);
  nb::class_<LearningHistory>(module, "LearningHistory", "Every step, as [step, run].")
      .def_ro("steps", &LearningHistory::steps)
      .def_prop_ro("propensity",
                   [](nb::pointer_and_handle<LearningHistory> self) {
                     return view(self.p->propensity, self.h,
                                 {self.p->steps.steps, self.p->steps.envs});
                   })
      .def(
          "save",
          [](const LearningHistory& self, const std::filesystem::path& path, const Model& mdp) {
            save_history(path, mdp, self);
          },
          "path"_a, "mdp"_a, "As a log.");
  result_class<Learned>(module, "LearnResult", "A learning curve, and what each run has learned.")
      .def_prop_ro(
          "value", [](const Learned& self) { return self.curve.back().value.mean; },
          "Of the learned policies, without the endless ones.")
      .def_prop_ro("standard_error",
                   [](const Learned& self) { return self.curve.back().value.standard_error; })
      .def_prop_ro("endless_runs",
                   [](const Learned& self) { return self.curve.back().endless_runs; })
      .def_ro("optimal_value", &LearnResult::optimal_value)
      .def_ro("mean_return", &LearnResult::mean_return, "Over all the episodes of each run.")
      .def_ro("curve", &LearnResult::curve)
      .def_ro("counts_episodes", &LearnResult::counts_episodes)
      .def_ro("policies", &LearnResult::policies, "Each for its run's instance alone.")
      .def_prop_ro(
          "values",
          [](nb::pointer_and_handle<Learned> self) { return view(self.p->values, self.h); })
      .def_prop_ro("q_values", &q_of,
                   "[run, state, action], or [run, step, state, action]; None for R-max.")
      .def_prop_ro(
          "history", [](Learned& self) { return self.history ? &*self.history : nullptr; },
          "None unless it was recorded.")
      .def_ro("steps", &LearnResult::steps)
      .def_ro("digest", &LearnResult::digest)
      .def_prop_ro("backend", [](const Learned& self) { return to_string(self.backend); });

  module.def(
      "learn",
      [](const Model& mdp, std::string_view spec, std::optional<Count64> runs,
         std::optional<Count32> steps, std::optional<Count32> episodes, Count64 seed,
         Count64 first_run, Count32 checkpoints, const std::vector<double>& quantiles, bool record,
         const Where* where) {
        if (steps && episodes)
          throw InvalidArgument("both steps and episodes are given; expected at most one");
        const OnlineAgent agent = open_online_agent(spec);
        LearnOptions options{.episodes = plain(episodes),
                             .seed = seed,
                             .first_run = first_run,
                             .quantiles = quantiles,
                             .record = record};
        options.runs = shared(runs, options.runs, mdp);
        options.steps = plain(steps).value_or(options.steps);
        options.checkpoints =
            even_checkpoints(options.episodes.value_or(options.steps), checkpoints);
        return Learned{run(where, "learn",
                           [&](const Context& context) {
                             return learn(context, with_dynamics(mdp), agent, options);
                           }),
                       mdp.observations() > 0 ? mdp.observations() : mdp.states(), mdp.actions()};
      },
      "mdp"_a, "agent"_a = "q-learning", nb::kw_only(), "runs"_a = nb::none(),
      "steps"_a = nb::none(), "episodes"_a = nb::none(), "seed"_a = 0, "first_run"_a = 0,
      "checkpoints"_a = 10, "quantiles"_a = LearnOptions{}.quantiles, "record"_a = false,
      context_arg(),
      "About 1,000 runs of q-learning, sarsa or r-max, such as spec(\"sarsa\", step_size=0.5). "
      "Each takes 100,000 `steps`\n"
      "or some `episodes`, and is judged exactly at as many `checkpoints`.");
}

}  // namespace rollcast::python
