#include <variant>

#include <rollcast/io.hpp>
#include <rollcast/simulate.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "models.hpp"

namespace rollcast::python {
namespace {

using Self = nb::pointer_and_handle<Trajectories>;

auto index_array(IndexBuffer Trajectories::* member) {
  return [member](Self self) {
    return std::visit(
        [&](const auto& buffer) { return view(buffer, self.h, {self.p->steps, self.p->envs}); },
        self.p->*member);
  };
}

template <class As, class T>
auto plain_array(Buffer<T> Trajectories::* member) {
  return [member](Self self) {
    return view<As>(self.p->*member, self.h, {self.p->steps, self.p->envs});
  };
}

void bind_results(nb::module_& module) {
  result_class<Trajectories>(module, "Trajectories",
                             "Transitions as [step, env]. Indices have the narrowest type that "
                             "fits the model, so widen them before you compute or index with them.")
      .def_ro("steps", &Trajectories::steps)
      .def_ro("envs", &Trajectories::envs)
      .def_prop_ro("state", index_array(&Trajectories::state))
      .def_prop_ro("action", index_array(&Trajectories::action))
      .def_prop_ro("next_state", index_array(&Trajectories::next_state),
                   "Where the step led, even if a reset follows.")
      .def_prop_ro("observation", index_array(&Trajectories::observation),
                   "None in a model without any.")
      .def_prop_ro("next_observation", index_array(&Trajectories::next_observation))
      .def_prop_ro("reward", plain_array<float>(&Trajectories::reward))
      .def_prop_ro("terminated", plain_array<bool>(&Trajectories::terminated))
      .def_prop_ro("truncated", plain_array<bool>(&Trajectories::truncated))
      .def("to_host", &Trajectories::to_host, nb::call_guard<nb::gil_scoped_release>(),
           "A copy with NumPy arrays.")
      .def(
          "save",
          [](const Trajectories& self, const std::filesystem::path& path, const World& world,
             const PolicyLike& given) {
            const Mdp tables = environment_of(world).tables();
            const Policy policy = policy_of(given, tables);
            const nb::gil_scoped_release release;
            LogWriter log(path, tables, policy);
            log.append(self);
            log.commit();
          },
          "path"_a, "mdp"_a, "policy"_a,
          "As a log with propensities, if the steps are from step 0 on.");
  result_class<Statistics>(module, "Statistics",
                           "What a batch has done. The means are over whole episodes.")
      .def_ro("steps", &Statistics::steps)
      .def_ro("episodes", &Statistics::episodes)
      .def_ro("mean_return", &Statistics::mean_return)
      .def_ro("mean_length", &Statistics::mean_length)
      .def_ro("total_return", &Statistics::total_return,
              "Of all episodes, those under way included.")
      .def_ro("digest", &Statistics::digest,
              "The wrapping sum of a hash of each environment's results.");
  result_class<Rollout, Statistics>(
      module, "Rollout",
      "A window of steps. Its mean return favours short episodes: `estimate` does not.")
      .def_prop_ro(
          "trajectories",
          [](Rollout& self) { return self.trajectories ? &*self.trajectories : nullptr; },
          nb::sig("def trajectories(self) -> Trajectories"), "None unless they were recorded.")
      .def_prop_ro("backend", [](const Rollout& self) { return to_string(self.backend); });
  result_class<Estimate, Statistics>(module, "Estimate", "A policy's value, sampled without bias.")
      .def_ro("standard_error", &Estimate::standard_error)
      .def_prop_ro("instance_returns", listed(&Estimate::instance_returns))
      .def_prop_ro("backend", [](const Estimate& self) { return to_string(self.backend); });
}

void bind_simulator(nb::module_& module) {
  using Held = Exclusive<Simulator>;
  nb::class_<Held>(
      module, "Simulator",
      "Environments that follow one policy. How their steps are split over calls changes nothing.")
      .def(
          "__init__",
          [](Held* self, const World& world, const PolicyLike& given, Count64 envs, Count64 seed,
             Count64 first_replica, const Where* where) {
            const Environment environment = environment_of(world);
            const Policy policy = policy_of(given, environment.tables());
            new (self) Held(where, [&](const Context& context) {
              return Simulator(context, environment, policy, {envs, seed, first_replica});
            });
          },
          "mdp"_a, "policy"_a = "uniform", nb::kw_only(), "envs"_a, "seed"_a = 0,
          "first_replica"_a = 0, context_arg())
      .def(
          "run",
          [](Held& self, Count64 steps) {
            self.use("run", [&](Simulator& own) { own.run(steps); });
          },
          "steps"_a)
      .def(
          "record",
          [](Held& self, Count64 steps) {
            return self.use("record", [&](Simulator& own) { return own.record(steps); });
          },
          "steps"_a, "Takes the steps, and returns them in new arrays.")
      .def(
          "record",
          [](Held& self, Trajectories& out) {
            self.use("record", [&](Simulator& own) { own.record(out); });
            return &out;
          },
          nb::kw_only(), "out"_a, nb::rv_policy::none,
          "Overwrites an earlier record with as many further steps.")
      .def(
          "restart", [](Held& self) { self.briefly([](Simulator& own) { own.restart(); }); },
          "Goes back to step 0, from where the same steps follow.")
      .def("statistics", [](Held& self) {
        return self.use("statistics", [](Simulator& own) { return own.statistics(); });
      });
}

}  // namespace

void bind_simulating(nb::module_& module) {
  bind_results(module);
  bind_simulator(module);
  module.def(
      "rollout",
      [](const World& world, const PolicyLike& given, Count64 envs, Count64 steps, Count64 seed,
         Count64 first_replica, bool record, const Where* where) {
        const Environment environment = environment_of(world);
        const Policy policy = policy_of(given, environment.tables());
        return run(where, "rollout", [&](const Context& context) {
          return rollout(context, environment, policy, {envs, steps, seed, first_replica, record});
        });
      },
      "mdp"_a, "policy"_a = "uniform", nb::kw_only(), "envs"_a, "steps"_a, "seed"_a = 0,
      "first_replica"_a = 0, "record"_a = false, context_arg(),
      "Takes `envs` environments, a multiple of the instances, through `steps` steps with resets.");
  module.def(
      "estimate",
      [](const World& world, const PolicyLike& given, std::optional<Count64> episodes, Count64 seed,
         const Where* where) {
        const Environment environment = environment_of(world);
        const Policy policy = policy_of(given, environment.tables());
        const std::uint64_t total =
            shared(episodes, EstimateOptions{}.episodes, environment.tables());
        return run(where, "estimate", [&](const Context& context) {
          return estimate(context, environment, policy, {total, seed});
        });
      },
      "mdp"_a, "policy"_a = "uniform", nb::kw_only(), "episodes"_a = nb::none(), "seed"_a = 0,
      context_arg(),
      "A policy's value from whole episodes: a multiple of the instances, by default about "
      "100,000.");
}

}  // namespace rollcast::python
