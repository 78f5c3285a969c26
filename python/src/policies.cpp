#include <algorithm>
#include <tuple>
#include <utility>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <rollcast/rollcast.hpp>

#include "arrays.hpp"
#include "models.hpp"

namespace rollcast::python {
namespace {

using Path = std::filesystem::path;

Array probabilities(const Policy& policy, const Model& mdp) {
  policy.check_fits(mdp);
  PolicyShape shape = policy.shape();
  // The uniform rule differs wherever the available actions do.
  const bool varies = !mdp.data().info().complete && !shape.observes;
  if (varies) shape.instances = mdp.instances();
  shape.steps = shape.steps > 1 || (varies && mdp.steps() > 1) ? mdp.horizon().value_or(1) : 1;
  const std::uint32_t rows = shape.observes ? mdp.observations() : mdp.states();
  const double size = 1.0 * shape.instances * shape.steps * rows * mdp.actions();
  Context::reference().require_memory(size * sizeof(double), "the policy's table");
  std::vector<double> table;
  table.reserve(static_cast<std::size_t>(size));
  for (At at; at.instance < shape.instances; ++at.instance) {
    for (at.step = 0; at.step < shape.steps; ++at.step) {
      for (std::uint32_t row = 0; row < rows; ++row)
        std::ranges::copy(policy.probabilities(mdp, row, at), std::back_inserter(table));
    }
  }
  return take(std::move(table), table_shape(shape.instances, shape.steps, {rows, mdp.actions()}));
}

/// A copy of the rules, in which -1 is any that is not one action.
Array actions(const Policy& policy) {
  const core::PolicyView table = policy.view();
  std::vector<std::uint32_t> rules = policy.rules().rules;
  for (std::uint32_t& rule : rules) rule = rule < core::kMixtureBit ? rule : Policy::kAnyAction;
  return take(std::move(rules), table_shape(table.tables, table.steps, {table.states}));
}

using Pickled =
    std::tuple<std::uint32_t, std::uint32_t, bool, nb::object, nb::object, nb::object, nb::object>;

Pickled pickle(const Policy& policy) {
  const detail::RuleList& list = policy.rules();
  const PolicyShape shape = policy.shape();
  return {shape.steps,
          shape.instances,
          shape.observes,
          take<std::uint32_t>(list.rules),
          take<std::uint32_t>(list.mixture_begin),
          take<std::uint32_t>(list.mixture_action),
          take(list.mixture_probability)};
}

void unpickle(Policy* self, const Pickled& state) {
  const auto& [steps, instances, observes, rules, begin, action, probability] = state;
  const auto words = [](nb::handle array) { return vector_of(indices(array, "rules")); };
  new (self) Policy(
      Policy::from_rules({words(rules), words(begin), words(action), vector_of(reals(probability))},
                         {steps, instances, observes}));
  if (*self == Policy::uniform()) *self = Policy::uniform();  // Which fits any model.
}

void bind_policy(nb::module_& module) {
  nb::class_<Policy>(module, "Policy",
                     "An immutable Markov policy. Calls that take one also take \"uniform\", a "
                     "file, an array or a function.")
      .def(
          "__init__",
          [](Policy* self, const Model& mdp, const PolicyLike& table, bool per_step,
             bool observes) {
            new (self) Policy(
                nb::cast<Policy>(in_python("_policies", "make")(mdp, table, per_step, observes)));
          },
          "mdp"_a, "table"_a, nb::kw_only(), "per_step"_a = false, "observes"_a = false,
          "From actions [S] or probabilities [S, A], perhaps after axes of instances and steps; "
          "from a file; or from a\n"
          "function. That is called on all states at once, and returns their actions or "
          "probabilities. It is also given\n"
          "`steps=` if `per_step`, and `instances=` in a batch. If the policy `observes`, S counts "
          "observations.")
      .def_static("uniform", &Policy::uniform, "Over the available actions, in any model.")
      .def_static("_from_table",
                  [](const Model& mdp, nb::handle table, bool stochastic, std::uint32_t instances,
                     std::uint32_t steps, bool observes) {
                    const PolicyShape shape{steps, instances, observes};
                    if (stochastic) return Policy::stochastic(mdp, span_of(reals(table)), shape);
                    return Policy::deterministic(
                        mdp, vector_of(nb::cast<HostInput<std::uint32_t>>(table)), shape);
                  })
      .def_static(
          "_load", [](const Path& path, const Model& mdp) { return load_policy(path, mdp); },
          nb::call_guard<nb::gil_scoped_release>())
      .def("probabilities", &probabilities, "mdp"_a,
           "[instance, step, state, action], without the first two unless it differs along them.")
      .def_prop_ro("actions", &actions, nb::rv_policy::move,
                   "[instance, step, state] in the same way, with -1 where it draws among several.")
      .def(
          "save",
          [](const Policy& self, const Path& path, const Model& mdp) {
            save_policy(path, mdp, self);
          },
          "path"_a, "mdp"_a, nb::call_guard<nb::gil_scoped_release>(),
          "To a CSV, a .npy or a .npz.")
      .def(
          "__eq__",
          [](const Policy& self, nb::handle other) {
            return nb::isinstance<Policy>(other) && self == nb::cast<const Policy&>(other);
          },
          "other"_a.none())
      .def("__getstate__", &pickle)
      .def("__setstate__", &unpickle)
      .def("__hash__", [](const Policy& self) { return self.rules().rules.size(); });
}

using Any = std::optional<std::uint32_t>;
using Act = std::tuple<std::uint32_t, std::uint32_t, double>;
using Link = std::tuple<std::uint32_t, Any, Any, std::uint32_t, double>;
using Start = std::tuple<Any, std::uint32_t, double>;

Controller make_controller(const std::vector<Act>& acts, const std::vector<Link>& links,
                           const std::vector<Start>& starts) {
  constexpr std::uint32_t kAny = Controller::kAny;
  Controller made;
  for (const auto& [node, action, probability] : acts)
    made.acts.push_back({node, action, probability});
  for (const auto& [node, action, seen, next, probability] : links)
    made.links.push_back({node, seen.value_or(kAny), next, probability, action.value_or(kAny)});
  for (const auto& [seen, node, probability] : starts)
    made.starts.push_back({node, probability, seen.value_or(kAny)});
  return made;
}

std::pair<Model, Policy> paired(const Model& mdp, const Controller& controller) {
  const Controlled made = control(with_dynamics(mdp), controller);
  return {{made.mdp}, made.policy};
}

}  // namespace

Policy policy_of(nb::handle given, const Mdp& tables) {
  if (nb::isinstance<Policy>(given)) return nb::cast<Policy>(given);
  return nb::cast<Policy>(in_python("_policies", "make")(Model{tables}, given));
}

void bind_policies(nb::module_& module) {
  bind_policy(module);
  module.def(
      "control",
      [](const Model& mdp, const Path& file) { return paired(mdp, load_controller(file, mdp)); },
      "mdp"_a, "file"_a, nb::call_guard<nb::gil_scoped_release>(),
      "The model over state * nodes + node, and the Markov policy, that act as the controller in a "
      "CSV does.");
  module.def(
      "control",
      [](const Model& mdp, const std::vector<Act>& acts, const std::vector<Link>& links,
         const std::vector<Start>& starts) {
        return paired(mdp, make_controller(acts, links, starts));
      },
      "mdp"_a, nb::kw_only(), "acts"_a, "links"_a, "starts"_a = nb::tuple(),
      nb::call_guard<nb::gil_scoped_release>(),
      "The same from (node, action, probability), (node, action, observation, next node, "
      "probability) and\n"
      "(observation, node, probability). None stands for any action or observation.");
}

}  // namespace rollcast::python
