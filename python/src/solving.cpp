#include <rollcast/occupancy.hpp>
#include <rollcast/solve.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "models.hpp"

namespace rollcast::python {
namespace {

Shape shape_of(const Values& values, std::size_t last) {
  return table_shape(values.instance_values.size(), values.steps,
                     last > 0 ? Shape{values.states, last} : Shape{values.states});
}

void bind_results(nb::module_& module) {
  result_class<Values>(module, "Values", "The exact expected returns of one policy.")
      .def_ro("value", &Values::value, "At the start distribution, averaged over instances.")
      .def_ro("error_bound", &Values::error_bound)
      .def_prop_ro("instance_values", listed(&Values::instance_values))
      .def_prop_ro(
          "state_values",
          [](nb::pointer_and_handle<Values> self) {
            return read_only(
                view(self.p->state_values, self.h, shape_of(*self.p, self.p->observations)));
          },
          "[instance, step, state], without those of the first two that have length 1. [..., "
          "observation] if the policy observes.")
      .def_prop_ro("backend", [](const Values& self) { return to_string(self.backend); });
  result_class<Solution, Values>(module, "Solution",
                                 "The optimal values, and a policy that earns them.")
      .def_ro("policy", &Solution::policy, "It takes the lowest of the actions that tie.");
  result_class<Occupancy>(
      module, "Occupancy",
      "The expected, discounted number of steps that an episode takes from each state.")
      .def_prop_ro(
          "visits",
          [](nb::pointer_and_handle<Occupancy> self) {
            return view(self.p->visits, self.h,
                        table_shape(self.p->instances, self.p->steps, {self.p->states}));
          },
          "Shaped as `Values.state_values`.")
      .def_ro("error_bound", &Occupancy::error_bound);
}

template <auto kFind>
Values follow(const Model& mdp, const PolicyLike& given, double tolerance, const Where* where) {
  const Policy policy = policy_of(given, mdp);
  return run(where, "evaluate", [&](const Context& context) {
    return kFind(context, with_dynamics(mdp), policy, {tolerance});
  });
}

}  // namespace

void bind_solving(nb::module_& module) {
  bind_results(module);
  const auto tolerance = [] { return "tolerance"_a = SolveOptions{}.tolerance; };
  module.def(
      "solve",
      [](const Model& mdp, double within, const Where* where) {
        return run(where, "solve", [&](const Context& context) {
          return solve(context, with_dynamics(mdp), {within});
        });
      },
      "mdp"_a, nb::kw_only(), tolerance(), context_arg(),
      "Solves for the model's horizon and discount; with neither, for the total reward.");
  module.def("evaluate", &follow<evaluate>, "mdp"_a, "policy"_a = "uniform", nb::kw_only(),
             tolerance(), context_arg(),
             "The exact values of a policy. Raises EndlessEpisode if it has none.");
  module.def("expected_length", &follow<expected_length>, "mdp"_a, "policy"_a = "uniform",
             nb::kw_only(), tolerance(), context_arg(),
             "The expected steps of an episode, and those that are left from each state.");
  module.def(
      "occupancy",
      [](const Model& mdp, const PolicyLike& given, bool per_step, double within,
         const Where* where) {
        const Policy policy = policy_of(given, mdp);
        return run(where, "occupancy", [&](const Context& context) {
          return occupancy(context, with_dynamics(mdp), policy, {within, per_step});
        });
      },
      "mdp"_a, "policy"_a = "uniform", nb::kw_only(), "per_step"_a = false, tolerance(),
      context_arg(), "Where a policy spends its episodes.");
  module.def(
      "q_values",
      [](const Model& mdp, const Values& values, const Where* where) {
        return take(run(where, "q_values",
                        [&](const Context& context) { return q_values(context, mdp, values); }),
                    shape_of(values, mdp.actions()));
      },
      "mdp"_a, "values"_a, nb::kw_only(), context_arg(),
      "[..., state, action] when `values` follow; -inf where that is unavailable.");
  module.def(
      "optimal_actions",
      [](const Model& mdp, const Solution& solution, const Where* where) {
        return take<bool>(run(where, "optimal_actions",
                              [&](const Context& context) {
                                return optimal_action_mask(context, mdp, solution);
                              }),
                          shape_of(solution, mdp.actions()));
      },
      "mdp"_a, "solution"_a, nb::kw_only(), context_arg(),
      "Shaped as `q_values`: whether each action ties for the best.");
}

}  // namespace rollcast::python
