#include "stepping.hpp"

#include <array>
#include <string>
#include <tuple>

#include <nanobind/stl/tuple.h>

#include <rollcast/sampler.hpp>
#include <rollcast/stepper.hpp>

#include "models.hpp"

namespace rollcast::python {
namespace {

using Own = Stepping<Stepper>;
using Held = Exclusive<Own>;
using NewStep = Typed<"rollcast._core.Step">;

constexpr auto kArrays = [](const auto& visit, auto& to, const Step& from) {
  visit(to.next_state, from.next_state);
  visit(to.next_observation, from.next_observation);
  visit(to.reward, from.reward);
  visit(to.terminated, from.terminated);
  visit(to.truncated, from.truncated);
  visit(to.state, from.state);
  visit(to.observation, from.observation);
};

AutoReset auto_reset_named(std::string_view name) {
  if (name == "same_step") return AutoReset::kSameStep;
  if (name == "next_step") return AutoReset::kNextStep;
  if (name == "never") return AutoReset::kNever;
  throw InvalidArgument("auto_reset is '" + std::string(name) +
                        "'; expected same_step, next_step or never");
}

void bind_results(nb::module_& module) {
  nb::class_<Outcomes>(module, "Outcomes", "One transition for each environment, or query.")
      .def_prop_ro("next_state", flat_array(&Outcomes::next_state),
                   "Where the step led, even if a reset followed.")
      .def_prop_ro("next_observation", flat_array(&Outcomes::next_observation),
                   "None in a model without any.")
      .def_prop_ro("reward", flat_array(&Outcomes::reward))
      .def_prop_ro("terminated", flat_array<bool>(&Outcomes::terminated));
  nb::class_<Step, Outcomes>(module, "Step",
                             "Where environments stand, and the step that took them there.")
      .def_prop_ro("truncated", flat_array<bool>(&Step::truncated))
      .def_prop_ro("state", flat_array(&Step::state), "What the next action is for.")
      .def_prop_ro("observation", flat_array(&Step::observation));
  nb::class_<StepperState>(module, "StepperState",
                           "All that a stepper's future depends on. It pickles.")
      .def("__getstate__",
           [](const StepperState& self) {
             return std::tuple(self.steps, self.state, self.observation, self.age, self.resets);
           })
      .def(
          "__setstate__",
          [](StepperState* self,
             const std::tuple<std::uint64_t, std::vector<std::uint32_t>, std::vector<std::uint32_t>,
                              std::vector<std::uint32_t>, std::vector<std::uint64_t>>& state) {
            new (self) StepperState(std::make_from_tuple<StepperState>(state));
          });
}

NewStep reset(Held& self, const ArrayLike& mask) {
  return self.briefly([&](Own& own) {
    if (mask.is_none()) return copy_of(own.stepper.reset(), nb::none(), kArrays);
    const auto flags = nb::cast<HostInput<std::uint8_t>>(in_python("_arrays", "flags")(mask));
    return copy_of(own.stepper.reset(span_of(flags)), nb::none(), kArrays);
  });
}

/// For a single environment on the host: what it sees, its reward and its two flags.
std::tuple<std::uint32_t, float, bool, bool> step_one(Held& self,
                                                      const Typed<"typing.SupportsIndex">& action) {
  return self.briefly([&](Own& own) {
    const Step& step = own.stepper.step(own.reader.read(own.context, action, "actions"));
    const Buffer<std::uint32_t>& seen = step.observation.size() > 0 ? step.observation : step.state;
    return std::tuple(seen.span()[0], step.reward.span()[0], step.terminated.span()[0] != 0,
                      step.truncated.span()[0] != 0);
  });
}

void bind_stepper(nb::module_& module) {
  nb::class_<Held>(module, "Stepper",
                   "Environments that take your actions. With `auto` they are on the CPU.")
      .def(
          "__init__",
          [](Held* self, const Model& mdp, Count64 envs, Count64 seed, Count64 first_replica,
             std::string_view auto_reset, const Where* where) {
            const StepperOptions options{envs, seed, first_replica, auto_reset_named(auto_reset)};
            new (self) Held(where, [&](const Context& context) {
              return Own{Stepper(context, with_dynamics(mdp), options), context.for_work(0, 0),
                         envs};
            });
          },
          "mdp"_a, "envs"_a = 1, nb::kw_only(), "seed"_a = 0, "first_replica"_a = 0,
          "auto_reset"_a = "same_step", context_arg(),
          "`auto_reset` is same_step, next_step or never.")
      .def(
          "step",
          [](Held& self, const Typed<"typing.Any">& actions,
             const Typed<"rollcast._core.Step | None">& out) -> NewStep {
            return step_with(self, actions, out, kArrays);
          },
          "actions"_a, "out"_a = nb::none(),
          "Takes an action in each environment, from a list or any array. The result is new, "
          "unless it overwrites `out`.")
      .def("step_one", &step_one, "action"_a,
           "For one environment on the CPU: (observation or state, reward, terminated, truncated).")
      .def("reset", &reset, "mask"_a = nb::none(),
           "Begins a new episode in every environment, or where `mask` is true.")
      .def(
          "current",
          [](Held& self) -> NewStep {
            return self.briefly(
                [](Own& own) { return copy_of(own.stepper.current(), nb::none(), kArrays); });
          },
          "A copy of where the environments stand.")
      .def(
          "action_mask",
          [](Held& self) {
            return self.briefly(
                [](Own& own) { return copy_of_rows<bool>(own.stepper.action_mask(), own.size); });
          },
          "[env, action]: whether the next step would accept it.")
      .def(
          "synchronize",
          [](Held& self) { self.use("step", [](Own& own) { own.stepper.synchronize(); }); },
          "Waits for a GPU, and raises if it refused an action.")
      .def("save",
           [](Held& self) { return self.briefly([](Own& own) { return own.stepper.save(); }); })
      .def(
          "restore",
          [](Held& self, const StepperState& saved) {
            self.briefly([&](Own& own) { own.stepper.restore(saved); });
          },
          "saved"_a);
}

void bind_sampler(nb::module_& module) {
  struct Sampling {
    Sampler sampler;
    Context context;
  };
  using Drawing = Exclusive<Sampling>;
  using Given = const Typed<"typing.Any">&;
  nb::class_<Drawing>(module, "Sampler",
                      "Independent draws from any (state, action), with no episode around them.")
      .def(
          "__init__",
          [](Drawing* self, const Model& mdp, Count64 seed, Count64 first_query,
             const Where* where) {
            new (self) Drawing(where, [&](const Context& context) {
              return Sampling{Sampler(context, with_dynamics(mdp), {seed, first_query}),
                              context.for_work(0, 0)};
            });
          },
          "mdp"_a, nb::kw_only(), "seed"_a = 0, "first_query"_a = 0, context_arg())
      .def(
          "draw",
          [](Drawing& self, Given state, Given action, Given step, Given instance) {
            return self.briefly([&](Sampling& own) {
              std::array<IndexReader, 4> readers;
              const auto read = [&](std::size_t i, nb::handle given, const char* what) {
                return given.is_none() ? View<std::uint32_t>()
                                       : readers[i].read(own.context, given, what);
              };
              const Queries queries{read(0, instance, "instances"), read(1, state, "states"),
                                    read(2, action, "actions"), read(3, step, "steps")};
              const nb::gil_scoped_release release;
              return own.sampler.draw(queries);
            });
          },
          "state"_a, "action"_a, nb::kw_only(), "step"_a = nb::none(), "instance"_a = nb::none(),
          "One outcome for each entry of the lists.");
}

}  // namespace

void bind_stepping(nb::module_& module) {
  bind_results(module);
  bind_stepper(module);
  bind_sampler(module);
}

}  // namespace rollcast::python
