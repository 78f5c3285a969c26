#include <tuple>

#include <nanobind/stl/tuple.h>

#include <rollcast/rollcast.hpp>

#include "models.hpp"
#include "stepping.hpp"

namespace rollcast::python {
namespace {

using Reals = std::vector<double>;
using Words = std::vector<std::uint32_t>;
using Pickled = std::tuple<std::uint32_t, std::uint32_t, Words, std::optional<double>, Reals,
                           std::uint32_t, bool, Reals, Reals, std::vector<std::string>>;

Bandit of_means(const ArrayLike& given, std::optional<double> deviation) {
  const auto means = reals(given);
  if (means.ndim() != 1 && means.ndim() != 2)
    throw InvalidArgument("the means must be [arm] or [context, arm]");
  Bandit made{.arms = static_cast<std::uint32_t>(means.shape(means.ndim() - 1)),
              .contexts = static_cast<std::uint32_t>(means.ndim() == 2 ? means.shape(0) : 1),
              .deviation = deviation,
              .means = vector_of(means)};
  made.check();
  return made;
}

void bind_bandit(nb::module_& module) {
  result_class<Bandit>(module, "Bandit", "A bandit problem. It pickles.")
      .def(
          "__init__",
          [](Bandit* self, const ArrayLike& means, std::optional<double> deviation) {
            new (self) Bandit(of_means(means, deviation));
          },
          "means"_a, nb::kw_only(), "deviation"_a = nb::none(),
          "Of means [arm] or [context, arm]: Bernoulli, or with Gaussian noise of `deviation`.")
      .def_static(
          "open", &open_bandit, "spec"_a,
          "A built-in, such as \"bernoulli:arms=10\", whose runs may each draw their own means.")
      .def_static(
          "classification",
          [](const ArrayLike& features, const ArrayLike& given) {
            const auto labels = indices(given, "labels");
            const auto rows = reals(features);
            if (labels.ndim() != 1 || rows.shape(0) != labels.size()) {
              throw InvalidArgument(
                  "the features and the labels do not line up; expected [row, feature] and [row]");
            }
            const std::uint32_t classes =
                labels.size() > 0 ? std::ranges::max(span_of(labels)) + 1 : 0;
            return Bandit::classification(span_of(rows), span_of(labels), classes);
          },
          "features"_a, "labels"_a,
          "Each row of `features` is a context, which pays 1 for the arm of its label.")
      .def_ro("arms", &Bandit::arms)
      .def_ro("contexts", &Bandit::contexts, "0 if each round has a new one.")
      .def_ro("dimension", &Bandit::dimension)
      .def_ro("deviation", &Bandit::deviation)
      .def("__getstate__",
           [](const Bandit& b) -> Pickled {
             return {
                 b.arms,     b.contexts,
                 b.sequence, b.deviation,
                 b.means,    b.dimension,
                 b.linear,   b.features,
                 b.theta,    list_of(b.arm_names, static_cast<std::uint32_t>(b.arm_names.size()))};
           })
      .def("__setstate__", [](Bandit* self, const Pickled& state) {
        const auto& [arms, contexts, sequence, deviation, means, dimension, linear, features, theta,
                     names] = state;
        new (self) Bandit{arms,      contexts, sequence, deviation, means,
                          dimension, linear,   features, theta,     Names(names)};
      });
}

template <class T>
auto by_round(Buffer<T> BanditHistory::* member) {
  return [member](nb::pointer_and_handle<BanditHistory> self) {
    return view(self.p->*member, self.h, {self.p->rounds, self.p->runs});
  };
}

void bind_results(nb::module_& module) {
  result_class<Summary>(module, "Summary", "Of one number for each run.")
      .def_ro("mean", &Summary::mean)
      .def_ro("standard_error", &Summary::standard_error)
      .def_ro("quantiles", &Summary::quantiles);
  result_class<CurvePoint>(module, "CurvePoint", "Totals over the rounds so far.")
      .def_ro("round", &CurvePoint::round)
      .def_ro("pseudo_regret", &CurvePoint::pseudo_regret)
      .def_ro("realised_regret", &CurvePoint::realised_regret)
      .def_ro("mean_reward", &CurvePoint::mean_reward)
      .def_ro("best_arm_rate", &CurvePoint::best_arm_rate, "Since the checkpoint before.");
  nb::class_<BanditHistory>(module, "BanditHistory", "Every pull, as [round, run].")
      .def_prop_ro("context", by_round(&BanditHistory::context),
                   "None unless there are several, and they come again.")
      .def_prop_ro("arm", by_round(&BanditHistory::arm))
      .def_prop_ro("best_arm", by_round(&BanditHistory::best_arm))
      .def_prop_ro("reward", by_round(&BanditHistory::reward))
      .def_prop_ro("pseudo_regret", by_round(&BanditHistory::pseudo_regret))
      .def_prop_ro("propensity", by_round(&BanditHistory::propensity),
                   "None for Thompson sampling.")
      .def(
          "save",
          [](const BanditHistory& self, const std::filesystem::path& path, const Bandit& bandit) {
            save_history(path, bandit, self);
          },
          "path"_a, "bandit"_a);
  result_class<PlayResult>(module, "PlayResult", "Regret as a curve, and of each run.")
      .def_prop_ro("mean_regret",
                   [](const PlayResult& self) { return self.curve.back().pseudo_regret.mean; })
      .def_prop_ro(
          "standard_error",
          [](const PlayResult& self) { return self.curve.back().pseudo_regret.standard_error; })
      .def_ro("curve", &PlayResult::curve)
      .def_prop_ro("pseudo_regret", listed(&PlayResult::pseudo_regret))
      .def_prop_ro("realised_regret", listed(&PlayResult::realised_regret))
      .def_prop_ro("reward", listed(&PlayResult::reward))
      .def_prop_ro(
          "pulls",
          [](nb::pointer_and_handle<PlayResult> self) {
            return view(self.p->pulls, self.h,
                        {self.p->reward.size(), self.p->pulls.size() / self.p->reward.size()});
          },
          "[run, arm]")
      .def_prop_ro(
          "history", [](PlayResult& self) { return self.history ? &*self.history : nullptr; },
          "None unless it was recorded.")
      .def_ro("digest", &PlayResult::digest)
      .def_prop_ro("backend", [](const PlayResult& self) { return to_string(self.backend); });
}

constexpr auto kArrays = [](const auto& visit, auto& to, const BanditStep& from) {
  visit(to.reward, from.reward);
  visit(to.pseudo_regret, from.pseudo_regret);
  visit(to.best_arm, from.best_arm);
  visit(to.context, from.context);
  visit(to.features, from.features);
};

void bind_stepper(nb::module_& module) {
  using Own = Stepping<BanditStepper>;
  using Held = Exclusive<Own>;
  using NewStep = Typed<"rollcast._core.BanditStep">;
  nb::class_<BanditStep>(module, "BanditStep",
                         "What the last arms paid, and the round that the next are for.")
      .def_prop_ro("reward", flat_array(&BanditStep::reward))
      .def_prop_ro("pseudo_regret", flat_array(&BanditStep::pseudo_regret))
      .def_prop_ro("best_arm", flat_array(&BanditStep::best_arm))
      .def_prop_ro("context", flat_array(&BanditStep::context))
      .def_prop_ro(
          "features",
          [](nb::pointer_and_handle<BanditStep> self) {
            const std::size_t runs = std::max<std::size_t>(self.p->reward.size(), 1);
            return view(self.p->features, self.h, {runs, self.p->features.size() / runs});
          },
          "[run, feature], or in a linear bandit [run, arm * feature]; None without any.");
  nb::class_<Held>(module, "BanditStepper",
                   "Runs that take your arms, with the luck that `play` has for the same seed.")
      .def(
          "__init__",
          [](Held* self, const Bandit& bandit, Count64 runs, Count64 seed, Count64 first_run,
             const Where* where) {
            new (self) Held(where, [&](const Context& context) {
              return Own{BanditStepper(context, bandit, {runs, seed, first_run}),
                         context.for_work(0, 0), runs};
            });
          },
          "bandit"_a, "runs"_a = 1, nb::kw_only(), "seed"_a = 0, "first_run"_a = 0, context_arg())
      .def(
          "step",
          [](Held& self, const Typed<"typing.Any">& arms,
             const Typed<"rollcast._core.BanditStep | None">& out) -> NewStep {
            return step_with(self, arms, out, kArrays);
          },
          "arms"_a, "out"_a = nb::none(),
          "Pulls an arm in each run. The result is new, unless it overwrites `out`.")
      .def("current",
           [](Held& self) -> NewStep {
             return self.briefly(
                 [](Own& own) { return copy_of(own.stepper.current(), nb::none(), kArrays); });
           })
      .def(
          "means",
          [](Held& self) {
            return self.briefly(
                [](Own& own) { return copy_of_rows(own.stepper.means(), own.size); });
          },
          "[run, arm]: the true means of the next round.")
      .def(
          "synchronize",
          [](Held& self) { self.use("step", [](Own& own) { own.stepper.synchronize(); }); },
          "Waits for a GPU, and raises if it refused an arm.");
}

}  // namespace

void bind_bandits(nb::module_& module) {
  bind_bandit(module);
  bind_results(module);
  bind_stepper(module);
  const PlayOptions usual;
  module.def(
      "play",
      [](const Bandit& bandit, std::string_view spec, Count64 runs, Count32 rounds, Count64 seed,
         Count64 first_run, Count32 checkpoints, const Reals& quantiles, bool record,
         const Where* where) {
        const Agent agent = open_agent(spec);
        const PlayOptions options{
            runs,      rounds, seed, first_run, even_checkpoints(rounds, checkpoints),
            quantiles, record};
        return run(where, "play",
                   [&](const Context& context) { return play(context, bandit, agent, options); });
      },
      "bandit"_a, "agent"_a, nb::kw_only(), "runs"_a = usual.runs, "rounds"_a = usual.rounds,
      "seed"_a = 0, "first_run"_a = 0, "checkpoints"_a = 20, "quantiles"_a = usual.quantiles,
      "record"_a = false, context_arg(),
      "Independent runs of an agent such as \"ucb1\" or spec(\"epsilon-greedy\", epsilon=0.05), "
      "with a curve of `checkpoints` points.");
}

}  // namespace rollcast::python
