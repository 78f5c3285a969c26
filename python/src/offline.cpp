#include <string>

#include <rollcast/io.hpp>
#include <rollcast/offline.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "models.hpp"

namespace rollcast::python {
namespace {

using Path = std::filesystem::path;

template <class T>
auto of_steps(T LoggedStep::* field) {
  return [field](nb::pointer_and_handle<Log> self) {
    return read_only(column(self.p->steps, field, self.h));
  };
}

void bind_log(nb::module_& module) {
  result_class<Log>(module, "Log", "Logged episodes, as columns with one episode after another.")
      .def_static(
          "load",
          [](const Path& path, const Model* model, const std::optional<Path>& policy,
             bool needs_rewards) {
            return load_log(path, {model != nullptr ? std::optional<Mdp>(*model) : std::nullopt,
                                   policy.value_or(""), needs_rewards});
          },
          "path"_a, nb::kw_only(), "model"_a.none() = nb::none(), "policy"_a = nb::none(),
          "needs_rewards"_a = true, nb::call_guard<nb::gil_scoped_release>(),
          "From a CSV or a .npz. Without a `model`, name the file of the `policy` that you will "
          "evaluate.")
      .def_static(
          "from_columns",
          [](const nb::args& args, const nb::kwargs& options) {
            return in_python("_logs", "from_columns")(*args, **options);
          },
          nb::sig("def from_columns(columns: typing.Any, *, model: Mdp | None = None, states: int "
                  "= 0, actions: int = 0) -> Log"),
          "From a dict or a data frame of numbers, with the columns of a log's file. Without a "
          "`model`, give the numbers of\n"
          "`states` and `actions` if your policy has more than the log.")
      .def(
          "save", [](const Log& self, const Path& path) { save_log(path, self); }, "path"_a,
          nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro(
          "tables", [](const Log& self) { return Model{self.tables}; },
          "The model, or a stand-in for it, to make policies for.")
      .def(
          "with_horizon",
          [](Log self, std::optional<Count32> horizon) {
            self.tables = self.tables.with_horizon(plain(horizon));
            return self;
          },
          "horizon"_a.none())
      .def(
          "with_discount",
          [](Log self, double discount) {
            self.tables = self.tables.with_discount(discount);
            return self;
          },
          "discount"_a)
      .def("labels", &labels_of, nb::kw_only(), "per_step"_a = false,
           "The logged actions, for `clone_labels`.")
      .def_prop_ro("episodes", [](const Log& self) { return self.episodes.size(); })
      .def_prop_ro("lengths",
                   [](nb::pointer_and_handle<Log> self) {
                     return read_only(column(self.p->episodes, &LoggedEpisode::length, self.h));
                   })
      .def_prop_ro("state", of_steps(&LoggedStep::state))
      .def_prop_ro("action", of_steps(&LoggedStep::action))
      .def_prop_ro("reward", of_steps(&LoggedStep::reward))
      .def_prop_ro("next_state", of_steps(&LoggedStep::next_state), "-1 where it is not known.")
      .def_prop_ro("propensity", of_steps(&LoggedStep::propensity));
  module.def(
      "sample_log",
      [](const World& world, const PolicyLike& given, Count64 episodes, Count64 seed,
         const Where* where) {
        const Environment environment = environment_of(world);
        const Policy policy = policy_of(given, environment.tables());
        return run(where, "sample_log", [&](const Context& context) {
          return sample_log(context, environment, policy, {episodes, seed});
        });
      },
      "mdp"_a, "policy"_a = "uniform", nb::kw_only(), "episodes"_a = LogOptions{}.episodes,
      "seed"_a = 0, context_arg(), "Whole episodes of a policy, with their propensities.");
}

void bind_results(nb::module_& module) {
  using Estimates = nb::typed<nb::dict, nb::str, OffPolicyEstimate>;
  result_class<OffPolicyEstimate>(module, "OffPolicyEstimate",
                                  "If it is not `reliable`, the result's warnings say why.")
      .def_ro("value", &OffPolicyEstimate::value)
      .def_ro("standard_error", &OffPolicyEstimate::standard_error)
      .def_ro("reliable", &OffPolicyEstimate::reliable);
  result_class<OffPolicyResult>(
      module, "OffPolicyResult",
      "If the policy is not `supported` by the log, only the bounds are numbers.")
      .def_prop_ro(
          "estimates",
          [](const OffPolicyResult& self) {
            nb::dict named;
            for (const auto& [name, estimate] : self.estimates())
              named[nb::cast(name)] = nb::cast(estimate, nb::rv_policy::copy);
            return nb::borrow<Estimates>(named);
          },
          "All six, by name.")
      .def_ro("doubly_robust", &OffPolicyResult::doubly_robust)
      .def_ro("supported", &OffPolicyResult::supported)
      .def_ro("lower_bound", &OffPolicyResult::lower_bound)
      .def_ro("upper_bound", &OffPolicyResult::upper_bound)
      .def_ro("lowest_reward", &OffPolicyResult::lowest_reward, "That the bounds assume.")
      .def_ro("highest_reward", &OffPolicyResult::highest_reward)
      .def_ro("episodes", &OffPolicyResult::episodes)
      .def_ro("effective_sample_size", &OffPolicyResult::effective_sample_size)
      .def_ro("warnings", &OffPolicyResult::warnings);
  result_class<Fit>(module, "Fit", "A model of a log, and a policy that stays where the data is.")
      .def_prop_ro("mdp", [](const Fit& self) { return Model{self.mdp}; })
      .def_ro("policy", &Fit::policy)
      .def_ro("value", &Fit::value, "Of the policy in the fitted model.")
      .def_ro("pessimistic_value", &Fit::pessimistic_value);
}

}  // namespace

void bind_offline(nb::module_& module) {
  bind_log(module);
  bind_results(module);
  module.def(
      "evaluate_off_policy",
      [](const Log& log, const PolicyLike& given, const Where* where) {
        const Policy policy = policy_of(given, log.tables);
        return run(where, "ope", [&](const Context& context) {
          return evaluate_off_policy(context, log, policy);
        });
      },
      "log"_a, "policy"_a, nb::kw_only(), context_arg(),
      "What a policy would earn, from another's log. It assumes no hidden confounding.");
  module.def(
      "fit",
      [](const Log& log, double caution, const Where* where) {
        return run(where, "fit",
                   [&](const Context& context) { return fit(context, log, {caution}); });
      },
      "log"_a, nb::kw_only(), "caution"_a = FitOptions{}.caution, context_arg(),
      "With no `caution`, the policy is the fitted model's best.");
}

}  // namespace rollcast::python
