#include "imitation_parts.hpp"

#include <memory>
#include <utility>

#include <rollcast/io.hpp>

#include "arrays.hpp"
#include "models.hpp"

// Experts, learners and their data.
namespace rollcast::python {
namespace {

/// A function that C++ may copy and drop without the GIL.
std::shared_ptr<nb::object> share(nb::handle function) {
  return {new nb::object(nb::borrow(function)), [](nb::object* own) {
            const nb::gil_scoped_acquire acquire;
            delete own;
          }};
}

/// What a Python expert needs to know of the model, which it meets only later.
struct GivenExpert {
  nb::object function;
  bool deterministic;
  bool per_step;
  std::optional<Expert> table;
};

Expert::Function asking(nb::handle function, bool per_step, bool in_batch) {
  return [own = share(function), per_step, in_batch](std::span<const Question> questions) {
    const nb::gil_scoped_acquire acquire;
    const auto list = [&](const auto& get) {
      std::vector<std::int64_t> values(questions.size());
      std::ranges::transform(questions, values.begin(), get);
      return take(std::move(values));
    };
    nb::dict more;
    if (per_step)
      more["steps"] = list([](const Question& question) { return question.step.value_or(0); });
    if (in_batch)
      more["instances"] = list([](const Question& question) { return question.instance; });
    return vector_of(indices(
        (*own)(list([](const Question& question) { return question.state; }), **more), "labels"));
  };
}

/// A learner's examples, which Python may keep.
struct OwnedExamples : DataSet {
  Model mdp;
  std::uint32_t repeat;
};

Learner fitting(nb::handle function, bool needs_steps, std::string name) {
  const auto fit = [own = share(function)](const Examples& examples) {
    const nb::gil_scoped_acquire acquire;
    const DataSet data{examples.per_step,
                       {examples.counts.begin(), examples.counts.end()},
                       {examples.trajectories.begin(), examples.trajectories.end()}};
    const nb::object fitted = (*own)(OwnedExamples{data, {examples.mdp}, examples.repeat});
    if (fitted.is_none()) throw nb::type_error("the learner returned None; expected a policy");
    return policy_of(fitted, examples.mdp);
  };
  return {.fit = fit, .needs_steps = needs_steps, .name = std::move(name)};
}

template <class T>
auto counted(T LabelCount::* field) {
  return [field](nb::pointer_and_handle<DataSet> self) {
    return column(self.p->counts, field, self.h);
  };
}

nb::typed<nb::dict, nb::str, Array> trajectories(nb::pointer_and_handle<DataSet> self) {
  using D = Demonstration;
  nb::dict columns;
  const auto add = [&](const char* name, auto field) {
    columns[name] = column(self.p->trajectories, field, self.h);
  };
  for (const auto& [name, field] : {std::pair("repeat", &D::repeat),
                                    {"round", &D::round},
                                    {"instance", &D::instance},
                                    {"replica", &D::replica},
                                    {"step", &D::step},
                                    {"state", &D::state},
                                    {"label", &D::label},
                                    {"action", &D::action},
                                    {"next_state", &D::next_state}}) {
    add(name, field);
  }
  add("reward", &D::reward);
  for (const auto& [name, field] : {std::pair("terminated", &D::terminated),
                                    {"truncated", &D::truncated},
                                    {"expert_acted", &D::expert_acted}})
    add(name, field);
  return nb::borrow<nb::typed<nb::dict, nb::str, Array>>(columns);
}

void make_data_set(DataSet* self, const ArrayLike& state, const ArrayLike& label,
                   const ArrayLike& step, const ArrayLike& instance, const ArrayLike& count) {
  DataSet data{.per_step = !step.is_none()};
  data.counts.resize(indices(state, "states").size());
  const auto fill = [&](nb::handle given, auto field, const char* what) {
    if (given.is_none()) return;
    const auto values = indices(given, what);
    if (values.ndim() != 1 || values.size() != data.counts.size())
      throw InvalidArgument(std::string("the ") + what +
                            " do not fit; expected one axis, with an entry for each state");
    for (std::size_t i = 0; i < values.size(); ++i) data.counts[i].*field = values.data()[i];
  };
  fill(state, &LabelCount::state, "states");
  fill(label, &LabelCount::label, "labels");
  fill(step, &LabelCount::step, "steps");
  fill(instance, &LabelCount::instance, "instances");
  fill(count, &LabelCount::count, "counts");
  new (self) DataSet(std::move(data));
}

void bind_data(nb::module_& module) {
  using Path = std::filesystem::path;
  result_class<DataSet>(module, "DataSet",
                        "An expert's labels: how often each was given in each place, as columns.")
      .def("__init__", &make_data_set, "state"_a, "label"_a, nb::kw_only(), "step"_a = nb::none(),
           "instance"_a = nb::none(), "count"_a = nb::none())
      .def_static(
          "load",
          [](const Path& path, const Model& mdp, bool per_step) {
            return load_data_set(path, mdp, per_step);
          },
          "path"_a, "mdp"_a, nb::kw_only(), "per_step"_a = false,
          "From a .npz of `save`, or from a log.")
      .def(
          "save",
          [](const DataSet& self, const Path& path, const Model& mdp) {
            save_data_set(path, mdp, self);
          },
          "path"_a, "mdp"_a)
      .def_ro("per_step", &DataSet::per_step)
      .def_prop_ro("labels", &DataSet::labels, "The sum of the counts.")
      .def_prop_ro("state", counted(&LabelCount::state))
      .def_prop_ro("label", counted(&LabelCount::label), "-1 where the expert has yet to be asked.")
      .def_prop_ro("count", counted(&LabelCount::count))
      .def_prop_ro("step", counted(&LabelCount::step))
      .def_prop_ro("instance", counted(&LabelCount::instance))
      .def_prop_ro("repeats", counted(&LabelCount::repeat), "The repeat that each entry is of.")
      .def_prop_ro("trajectories", &trajectories,
                   "Every labelled step as columns, which are empty unless they were kept.");
  result_class<OwnedExamples, DataSet>(
      module, "Examples", "What a learner is fitted to: all the labels so far of one repeat.")
      .def_ro("mdp", &OwnedExamples::mdp)
      .def_ro("repeat", &OwnedExamples::repeat);
}

}  // namespace

Expert expert_of(nb::handle given, const Mdp& tables) {
  const bool is_bound = nb::isinstance<GivenExpert>(given);
  if (!is_bound && PyCallable_Check(given.ptr()) == 0) return policy_of(given, tables);
  const GivenExpert own =
      is_bound ? nb::cast<GivenExpert>(given) : GivenExpert{nb::borrow(given), false, false};
  if (own.table) return *own.table;
  const auto make = own.deterministic ? Expert::deterministic : Expert::stochastic;
  return make(asking(own.function, own.per_step, tables.instances() > 1), {own.per_step});
}

Learner learner_of(nb::handle given) {
  if (given.is_none()) return table_learner();
  if (nb::isinstance<Learner>(given)) return nb::cast<Learner>(given);
  if (PyCallable_Check(given.ptr()) == 0)
    throw nb::type_error("the learner must be a Learner, or a function of Examples");
  return fitting(given, false, "");
}

void bind_imitation_parts(nb::module_& module) {
  bind_data(module);
  nb::class_<GivenExpert>(
      module, "Expert",
      "Labels states with actions. Any policy will do as one, and so will a bare function.")
      .def(
          "__init__",
          [](GivenExpert* self, const nb::callable& function, bool deterministic, bool per_step) {
            new (self) GivenExpert{function, deterministic, per_step};
          },
          "function"_a, nb::kw_only(), "deterministic"_a = false, "per_step"_a = false,
          "`function(states)` returns their actions. It is also given `steps=` if `per_step`, and "
          "`instances=` in a batch.\n"
          "If it is `deterministic` it is never asked the same twice, and otherwise about every "
          "visit.")
      .def_static(
          "noisy",
          [](const Model& mdp, const PolicyLike& policy, double noise) {
            return GivenExpert{.table = Expert::noisy(mdp, policy_of(policy, mdp), noise)};
          },
          "mdp"_a, "policy"_a, "noise"_a,
          "Follows the policy, but with probability `noise` picks uniformly.");
  nb::class_<Learner>(module, "Learner",
                      "Turns labels into a policy. A bare function will do as one.")
      .def(
          "__init__",
          [](Learner* self, const nb::callable& fit, bool needs_steps, std::string name) {
            new (self) Learner(fitting(fit, needs_steps, std::move(name)));
          },
          "fit"_a, nb::kw_only(), "needs_steps"_a = false, "name"_a = "",
          "`fit(examples)` returns a policy, or an array or a function that makes one.")
      .def_static(
          "table",
          [](bool frequencies, std::optional<bool> per_step, bool borrow_steps) {
            return table_learner({frequencies, per_step, borrow_steps});
          },
          nb::kw_only(), "frequencies"_a = false, "per_step"_a = nb::none(),
          "borrow_steps"_a = false,
          "Plays each state's commonest label, or each as often as it was given. It is uniform "
          "where it has none.")
      .def_static(
          "softmax",
          [](const ArrayLike& features, double l2, bool greedy) {
            const auto values = reals(features);
            const auto dimension =
                static_cast<std::uint32_t>(values.ndim() > 1 ? values.shape(values.ndim() - 1) : 1);
            return softmax_learner({dimension, vector_of(values)}, {l2, greedy});
          },
          "features"_a, nb::kw_only(), "l2"_a = SoftmaxOptions{}.l2, "greedy"_a = false,
          "A linear classifier on features [state, feature], or [instance, state, feature].");
}

}  // namespace rollcast::python
