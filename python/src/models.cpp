#include "models.hpp"

#include <array>
#include <map>
#include <tuple>

#include <nanobind/stl/map.h>
#include <nanobind/stl/tuple.h>

#include <rollcast/rollcast.hpp>

#include "arrays.hpp"
#include "calls.hpp"

namespace rollcast::python {
namespace {

using Strings = std::vector<std::string>;
using Path = std::filesystem::path;

Model changed(Model model, const Mdp& mdp) {
  static_cast<Mdp&>(model) = mdp;
  return model;
}

/// The axes, the shape, the values and, if it is sparse, their indices.
using GivenArray = std::tuple<std::string, std::vector<std::uint32_t>, HostInput<double>,
                              std::optional<HostInput<std::uint32_t>>>;

Model from_arrays(const std::map<std::string, GivenArray>& given,
                  const std::vector<Strings>& names) {
  const auto find = [&](const char* name) -> std::optional<ArrayView> {
    const auto found = given.find(name);
    if (found == given.end()) return std::nullopt;
    const auto& [axes, shape, values, places] = found->second;
    return ArrayView{axes, shape, span_of(values),
                     places ? std::optional(span_of(*places)) : std::nullopt};
  };
  const MdpArrays arrays{.transition = find("transition").value_or(ArrayView{}),
                         .reward = find("reward"),
                         .deviation = find("deviation"),
                         .terminal = find("terminal"),
                         .start = find("start"),
                         .observation = find("observation"),
                         .start_observation = find("start_observation"),
                         .state_names = Names(names.at(0)),
                         .action_names = Names(names.at(1))};
  const nb::gil_scoped_release release;
  return {make_mdp(arrays)};
}

Model from_outcomes(const ArrayLike& state, const ArrayLike& action, const ArrayLike& next_state,
                    const ArrayLike& probability, const ArrayLike& reward,
                    const ArrayLike& terminal, const ArrayLike& start) {
  const std::array whole{indices(state, "states"), indices(action, "actions"),
                         indices(next_state, "next states"), indices(terminal, "terminal flags")};
  const std::array real{reals(probability), reals(reward), reals(start)};
  const std::size_t size = whole[0].size();
  const auto fits = [&](const auto& array) { return array.size() == size; };
  if (size == 0 || !std::ranges::all_of(whole, fits) || !fits(real[0]) || !fits(real[1])) {
    throw InvalidArgument(
        "the lists of outcomes differ in length, or are empty; expected one entry for each "
        "outcome");
  }
  const nb::gil_scoped_release release;
  MdpBuilder builder(static_cast<std::uint32_t>(real[2].size()),
                     std::ranges::max(span_of(whole[1])) + 1);
  for (std::size_t i = 0; i < size; ++i) {
    builder.add(
        whole[0].data()[i], whole[1].data()[i],
        {real[0].data()[i], whole[2].data()[i], real[1].data()[i], whole[3].data()[i] != 0});
  }
  for (std::uint32_t i = 0; i < real[2].size(); ++i) builder.add_start(i, real[2].data()[i]);
  return {builder.build()};
}

auto delegate(const char* module, const char* name) {
  return [=](const nb::args& args, const nb::kwargs& options) {
    return in_python(module, name)(*args, **options);
  };
}

void bind_makers(nb::class_<Model>& bound) {
  bound
      .def_static("from_arrays", delegate("_models", "from_arrays"),
                  nb::sig("def from_arrays(P: typing.Any, R: typing.Any, *, start: "
                          "numpy.typing.ArrayLike | None = None, terminal: "
                          "numpy.typing.ArrayLike | None = None, axes: str | None = None, "
                          "reward_axes: str | None = None, deviation: typing.Any = None, "
                          "observation: typing.Any = None, horizon: int | None = None, discount: "
                          "float = 1.0, state_names: "
                          "collections.abc.Sequence[str] = (), action_names: "
                          "collections.abc.Sequence[str] = ()) -> Mdp"),
                  "From P [S, A, S], a SciPy sparse P [S * A, S], or a list with a sparse P [S, S] "
                  "for each action.\n\n"
                  "R is [S], [S, A] or shaped as P, and so is `deviation`, of Gaussian noise. "
                  "`start` and `terminal` are [S], and\n"
                  "`observation` is p(o | s') as [S, O]. For other layouts name the `axes` and the "
                  "`reward_axes`, with letters for\n"
                  "(i)nstance, (h) step, (s)tate, (a)ction and (n)ext state: \"asn\" is [A, S, S].")
      .def_static("from_gymnasium", delegate("_models", "from_gymnasium"),
                  nb::sig("def from_gymnasium(env: typing.Any, *, start: numpy.typing.ArrayLike | "
                          "None = None) -> Mdp"),
                  "From the `P` table of a Gymnasium environment, with its time limit. Its other "
                  "wrappers are left out.")
      .def_static("from_outcomes", &from_outcomes, "state"_a, "action"_a, "next_state"_a,
                  "probability"_a, "reward"_a, "terminal"_a, "start"_a,
                  "From lists with an entry for each outcome, and a probability for each state to "
                  "start in.")
      .def_static(
          "stack",
          [](const std::vector<Model>& models) {
            return Model{Mdp::stack(std::vector<Mdp>(models.begin(), models.end()))};
          },
          "models"_a, "A batch of the instances of `models`.")
      .def_static("_from_arrays", &from_arrays)
      .def("__deepcopy__", [](nb::handle self, nb::handle /*memo*/) { return self; })
      .def("_drawn_as",
           [](const Model& self, Strings grid, Strings symbols) {
             return Model{self, std::move(grid), std::move(symbols)};
           })
      .def("__reduce__",
           [](nb::handle self) { return nb::tuple(in_python("_models", "reduce")(self)); });
}

void bind_mdp(nb::module_& module) {
  result_class<Outcome>(module, "Outcome", "One term of p(s', r | s, a).")
      .def_ro("probability", &Outcome::probability)
      .def_ro("next_state", &Outcome::next_state)
      .def_ro("reward", &Outcome::reward)
      .def_ro("terminal", &Outcome::terminal)
      .def_ro("deviation", &Outcome::deviation)
      .def_ro("observation", &Outcome::observation);
  auto bound = result_class<Model>(
      module, "Mdp", "An immutable tabular MDP, or a batch of instances. `load` makes one too.");
  bind_makers(bound);
  bound.def_prop_ro("states", &Mdp::states)
      .def_prop_ro("actions", &Mdp::actions)
      .def_prop_ro("observations", &Mdp::observations, "0 if agents see the state.")
      .def_prop_ro("instances", &Mdp::instances)
      .def_prop_ro("first_instance", &Mdp::first_instance)
      .def_prop_ro("steps", &Mdp::steps,
                   "The steps that have tables of their own; 1 if they share one.")
      .def_prop_ro("horizon", &Mdp::horizon)
      .def_prop_ro("discount", &Mdp::discount)
      .def_prop_ro(
          "complete", [](const Model& self) { return self.data().info().complete; },
          "Whether every action is available in every state.")
      .def_prop_ro("stands_in", &Mdp::stands_in,
                   "Whether it has no true dynamics, as the `tables` of a MountainCar.")
      .def_prop_ro("state_names",
                   [](const Model& self) { return list_of(self.state_names(), self.states()); })
      .def_prop_ro("action_names",
                   [](const Model& self) { return list_of(self.action_names(), self.actions()); })
      .def_ro("grid", &Model::grid,
              "The rows of a built-in's map, with a character for each state; else empty.")
      .def_ro("action_symbols", &Model::action_symbols)
      .def(
          "with_horizon",
          [](const Model& self, std::optional<Count32> horizon) {
            return changed(self, self.with_horizon(plain(horizon)));
          },
          "horizon"_a.none())
      .def(
          "with_discount",
          [](const Model& self, double discount) {
            return changed(self, self.with_discount(discount));
          },
          "discount"_a)
      .def(
          "slice",
          [](const Model& self, std::uint32_t first, std::uint32_t count) {
            return changed(self, self.slice(first, count));
          },
          "first"_a, "count"_a = 1,
          "Some instances, which keep their numbers and so their random draws.")
      .def(
          "outcomes",
          [](const Model& self, std::uint32_t state, std::uint32_t action, std::uint32_t step,
             std::uint32_t instance) { return self.outcomes(state, action, {step, instance}); },
          "state"_a, "action"_a, nb::kw_only(), "step"_a = 0, "instance"_a = 0,
          "Empty if the action is unavailable.")
      .def(
          "start",
          [](const Model& self, std::uint32_t instance) { return take(self.start(instance)); },
          "instance"_a = 0, "The probability of starting in each state.")
      .def(
          "save", [](const Model& self, const Path& path) { save_mdp(path, with_dynamics(self)); },
          "path"_a, nb::call_guard<nb::gil_scoped_release>(),
          "To .npz, or to CSV or Cassandra's format if nothing is lost.");
}

void bind_family(nb::module_& module) {
  const auto make = [](const NamedModel& self, std::optional<Count64> offset,
                       std::optional<Count32> count, const Where* where) {
    const Mdp mdp = run(where, "make", [&](const Context& context) {
      return count || offset
                 ? self.family.make(context, plain(offset).value_or(0), plain(count).value_or(1))
                 : self.family.make_all(context);
    });
    const bool has_own_map = mdp.instances() == 1 && self.map_of;
    return Model{
        mdp, has_own_map ? self.map_of(mdp.first_instance()).rows : self.grid.value_or(Grid{}).rows,
        self.action_symbols};
  };
  nb::class_<NamedModel>(module, "Family",
                         "Numbered instances that are made on demand. `family` makes one.")
      .def(
          "__init__",
          [](NamedModel* self, const std::string& spec, Count64 seed, bool actions_first) {
            const nb::gil_scoped_release release;
            NamedModel model = open_model(spec, seed, {actions_first});
            if (model.environment)
              throw InvalidArgument(
                  "its dynamics are code; expected MountainCar(), or discretised=True for its "
                  "table");
            new (self) NamedModel(std::move(model));
          },
          "spec"_a, nb::kw_only(), "seed"_a = 0, "actions_first"_a = false)
      .def("__len__", [](const NamedModel& self) { return self.family.size(); })
      .def(
          "with_horizon",
          [](NamedModel self, std::optional<Count32> horizon) {
            self.family = self.family.with_horizon(plain(horizon));
            return self;
          },
          "horizon"_a.none())
      .def(
          "with_discount",
          [](NamedModel self, double discount) {
            self.family = self.family.with_discount(discount);
            return self;
          },
          "discount"_a)
      .def("make", make, "offset"_a = nb::none(), "count"_a = nb::none(), nb::kw_only(),
           context_arg(),
           "`count` instances from `offset` on. With neither it makes them all, and with an offset "
           "alone one.")
      .def(
          "chunks",
          [](nb::handle self, Count32 size, nb::handle where) {
            return in_python("_models", "chunks")(self, size, where);
          },
          "size"_a = 1024, nb::kw_only(), context_arg(),
          nb::sig("def chunks(self, size: int = 1024, *, context: Context | None = None) -> "
                  "collections.abc.Iterator[Mdp]"),
          "Consecutive batches of up to `size` instances.");

  nb::class_<BuiltIn>(module, "BuiltIn")
      .def_ro("name", &BuiltIn::name)
      .def_ro("parameters", &BuiltIn::parameters)
      .def_ro("summary", &BuiltIn::summary)
      .def("__repr__",
           [](const BuiltIn& self) { return "<" + self.name + "(" + self.parameters + ")>"; });
  module.def("built_ins", &built_ins, "The models that `load` knows by name.");
  module.def("built_in_bandits", &built_in_bandits, "The bandits that `Bandit.open` knows.");
  module.def("built_in_agents", &built_in_agents, "The agents of `play`.");
  module.def("built_in_online_agents", &built_in_online_agents, "The agents of `learn`.");
}

void bind_car(nb::module_& module) {
  const auto make = [](Car* self, std::uint32_t size, std::uint32_t horizon, double discount) {
    new (self) Car{mountaincar({size, 1}).with_horizon(horizon).with_discount(discount), {size}};
  };
  nb::class_<Car>(
      module, "MountainCar",
      "Gymnasium's continuous car, seen as `size` x `size` cells. It can be sampled and imitated.")
      .def("__init__", make, "size"_a = MountainCarOptions{}.size,
           "horizon"_a = mountaincar({1}).tables().horizon(), "discount"_a = 1.0)
      .def_prop_ro(
          "tables", [](const Car& self) { return Model{self.tables()}; },
          "A stand-in with its cells and actions, to make policies for.")
      .def(
          "discretised",
          [](const Car& self, std::uint32_t points) {
            return Model{discretised_mountaincar({self.options.size, points})};
          },
          "points"_a = MountainCarOptions{}.points,
          "A model of its cells, whose solution is an expert. It has a discount of 0.99 and no "
          "horizon.")
      .def("__reduce__", [](const Car& self) {
        return nb::make_tuple(
            nb::type<Car>(),
            nb::make_tuple(self.options.size, self.tables().horizon(), self.tables().discount()));
      });
}

}  // namespace

Mdp with_dynamics(const Mdp& mdp) {
  if (!mdp.stands_in()) return mdp;
  throw InvalidArgument(
      "these tables only stand in for a model, and have no dynamics; expected a model, such as "
      "`fit(log).mdp` or `car.discretised()`");
}

Environment environment_of(nb::handle world) {
  if (nb::isinstance<Car>(world)) return nb::cast<const Car&>(world);
  if (nb::isinstance<Model>(world)) return with_dynamics(nb::cast<const Model&>(world));
  throw nb::type_error("expected an Mdp, such as rollcast.load makes, or a MountainCar");
}

std::vector<std::string> list_of(const Names& names, std::uint32_t count) {
  Strings list(count);
  for (std::uint32_t i = 0; i < count; ++i) list[i] = names[i];
  return list;
}

void bind_models(nb::module_& module) {
  bind_mdp(module);
  bind_family(module);
  bind_car(module);
}

}  // namespace rollcast::python
