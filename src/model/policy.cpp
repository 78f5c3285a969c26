#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>
#include <rollcast/policy.hpp>

#include "model/availability.hpp"
#include "model/checks.hpp"
#include "model/distribution.hpp"
#include "model/policy_rows.hpp"

namespace rollcast {

struct Policy::Data {
  PolicyShape shape;
  std::uint32_t states = 0;          ///< 0 if the policy fits any model.
  std::uint32_t actions_needed = 0;  ///< No action that it takes is as high as this.
  std::vector<std::uint32_t> rules;
  std::vector<std::uint32_t> mixture_begin{0};
  std::vector<std::uint32_t> mixture_action;
  std::vector<double> mixture_probability;

  /// Stores the distribution `row`, and returns the rule that stands for it.
  template <class Place>
  std::uint32_t add_rule(std::span<const double> row, const Place& place) {
    const std::size_t first = mixture_action.size();
    for (std::uint32_t action = 0; action < row.size(); ++action) {
      model::check_probability(row[action], place);
      if (row[action] == 0) continue;
      mixture_action.push_back(action);
      mixture_probability.push_back(row[action]);
    }
    model::normalize(std::span(mixture_probability).subspan(first), place);
    model::check_range("the size of the policy", mixture_action.size(), 1, core::kMixtureBit);
    if (mixture_action.size() == first + 1) {
      const std::uint32_t only_action = mixture_action.back();
      mixture_action.pop_back();
      mixture_probability.pop_back();
      return only_action;
    }
    mixture_begin.push_back(static_cast<std::uint32_t>(mixture_action.size()));
    return core::kMixtureBit | static_cast<std::uint32_t>(mixture_begin.size() - 2);
  }
};

void model::check_shape(const Mdp& mdp, PolicyShape shape) {
  if (shape.observes && mdp.observations() == 0) {
    throw InvalidArgument("the policy goes by observations, and the model has none");
  }
  if (shape.instances != 1 && shape.instances != mdp.instances()) {
    throw InvalidArgument(
        fmt::format("the policy has tables for {} instances, and the model has {}", shape.instances,
                    mdp.instances()));
  }
  const auto horizon = mdp.horizon();
  if (shape.steps != 1 && (!horizon || *horizon > shape.steps)) {
    throw InvalidArgument(
        fmt::format("the policy has tables for {0} steps, so it needs a horizon of at most {0}; "
                    "the model's is {1}",
                    shape.steps, horizon ? std::to_string(*horizon) : "unlimited"));
  }
}

namespace {

using model::check_shape;
using model::describe;
using model::table_rows;

void check_size(const Mdp& mdp, PolicyShape shape, std::size_t size, std::size_t per_state) {
  check_shape(mdp, shape);
  const std::size_t expected =
      std::size_t{shape.instances} * shape.steps * table_rows(mdp, shape) * per_state;
  if (size != expected) {
    throw InvalidArgument(fmt::format("the policy has {} entries; expected {}", size, expected));
  }
}

/// The instances and steps of `mdp` in which the policy's table at `at` acts.
template <class Visit>
void for_each_use(const Mdp& mdp, PolicyShape shape, At at, const Visit& visit) {
  const std::uint32_t model_steps = mdp.steps() > 1 ? mdp.horizon().value_or(1) : 1;
  if (mdp.steps() > 1 && at.step >= model_steps) return;
  const std::uint32_t instances = shape.instances > 1 ? 1 : mdp.instances();
  const std::uint32_t steps = shape.steps > 1 ? 1 : model_steps;
  for (std::uint32_t instance = 0; instance < instances; ++instance) {
    for (std::uint32_t step = 0; step < steps; ++step) {
      visit(At{.step = at.step + step, .instance = at.instance + instance});
    }
  }
}

/// Whether the rule for `state` in the policy's table at `at` is ever asked for an action.
bool acts(const Mdp& mdp, PolicyShape shape, std::uint32_t state, At at) {
  if (shape.observes || (mdp.steps() == 1 && mdp.data().info().complete)) return true;
  const core::ModelView model = mdp.view();
  bool asked = false;
  for_each_use(mdp, shape, at, [&](At use) {
    asked = asked || model.has_actions(model.first_row(use.instance, use.step, state));
  });
  return asked;
}

/// The first row of a state that stands for all, to a policy that observes.
std::size_t typical_row(const Mdp& mdp) {
  if (const auto state = model::typical_state(mdp)) return std::size_t{*state} * mdp.actions();
  throw InvalidArgument(
      "the policy goes by observations, but the available actions depend on the state; expected "
      "each state to have all actions or none");
}

[[noreturn]] void refuse_action(const Mdp& mdp, std::uint32_t state, std::uint32_t action, At at) {
  if (action >= mdp.actions()) {
    throw InvalidArgument(fmt::format("the policy takes action {} in {}; expected 0 to {}", action,
                                      mdp.describe(state, at), mdp.actions() - 1));
  }
  throw InvalidArgument(fmt::format("the policy takes action {} in {}, where it is unavailable",
                                    mdp.action_names()[action], mdp.describe(state, at)));
}

}  // namespace

Policy::Policy(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

Policy Policy::uniform() { return Policy(Data{.rules = {core::kUniformRule}}); }

Policy Policy::deterministic(const Mdp& mdp, std::vector<std::uint32_t> actions,
                             PolicyShape shape) {
  check_size(mdp, shape, actions.size(), 1);
  std::uint32_t needed = 0;
  for (const std::uint32_t action : actions)
    needed = std::max(needed, action + 1);  // kAnyAction wraps to 0.
  // Such a number would read as a mixture.
  if (needed > core::kMixtureBit)
    model::check_index("the policy's action", needed - 1, mdp.actions());
  Policy policy(Data{.shape = shape,
                     .states = table_rows(mdp, shape),
                     .actions_needed = needed,
                     .rules = std::move(actions)});
  policy.check_fits(mdp);
  return policy;
}

Policy Policy::stochastic(const Mdp& mdp, std::span<const double> probabilities,
                          PolicyShape shape) {
  check_size(mdp, shape, probabilities.size(), mdp.actions());
  const std::uint32_t actions = mdp.actions();
  Data data{.shape = shape, .states = table_rows(mdp, shape), .actions_needed = actions};
  for (std::size_t i = 0; i < probabilities.size() / actions; ++i) {
    const auto state = static_cast<std::uint32_t>(i % data.states);
    const At at{.step = static_cast<std::uint32_t>(i / data.states % shape.steps),
                .instance = static_cast<std::uint32_t>(i / data.states / shape.steps)};
    const auto place = [&] { return "the policy in " + describe(mdp, shape, state, at); };
    const auto row = probabilities.subspan(i * actions, actions);
    data.rules.push_back(acts(mdp, shape, state, at) ? data.add_rule(row, place)
                                                     : core::kUniformRule);
  }
  Policy policy(std::move(data));
  policy.check_fits(mdp);
  return policy;
}

PolicyShape Policy::shape() const { return data_->shape; }

std::vector<double> Policy::probabilities(const Mdp& mdp, std::uint32_t state, At at) const {
  check_shape(mdp, shape());
  const std::uint32_t rows = table_rows(mdp, shape());
  model::check_index(model::row_kind(shape()), state,
                     data_->states > 0 ? std::min(data_->states, rows) : rows);
  model::check_index("instance", at.instance, mdp.instances());
  if (const auto horizon = mdp.horizon()) model::check_index("step", at.step, *horizon);
  const core::ModelView model = mdp.view();
  const core::PolicyView policy = view();
  std::vector<double> row(model.actions);
  const std::size_t first =
      shape().observes ? typical_row(mdp) : model.first_row(at.instance, at.step, state);
  policy.for_each_action(policy.rule(at.instance, at.step, state), model, first,
                         [&](std::uint32_t action, double probability) {
                           if (action >= model.actions) refuse_action(mdp, state, action, at);
                           row[action] = probability;
                         });
  return row;
}

void Policy::check_fits(const Mdp& mdp) const {
  if (data_->states == 0) return;
  check_shape(mdp, shape());
  if (data_->states != table_rows(mdp, shape())) {
    throw InvalidArgument(fmt::format("the policy is for {} {}, and the model has {}",
                                      data_->states, shape().observes ? "observations" : "states",
                                      table_rows(mdp, shape())));
  }
  if (shape().observes) {
    typical_row(mdp);
    model::check_range("the number of actions in the policy", data_->actions_needed, 0,
                       mdp.actions());
    return;
  }
  if (mdp.data().info().complete && data_->actions_needed <= mdp.actions()) return;
  const core::ModelView model = mdp.view();
  const core::PolicyView policy = view();
  const auto check_table = [&](At at) {
    for (std::uint32_t state = 0; state < model.states; ++state) {
      const std::uint32_t rule = policy.rule(at.instance, at.step, state);
      if (rule == core::kUniformRule) continue;
      const std::size_t first = model.first_row(at.instance, at.step, state);
      policy.for_each_action(rule, model, first, [&](std::uint32_t action, double) {
        if (action >= model.actions || !model.available(first + action)) {
          refuse_action(mdp, state, action, at);
        }
      });
    }
  };
  for (std::uint32_t instance = 0; instance < policy.tables; ++instance) {
    for (std::uint32_t step = 0; step < policy.steps; ++step) {
      for_each_use(mdp, shape(), {.step = step, .instance = instance}, check_table);
    }
  }
}

core::PolicyView Policy::view() const {
  return {.tables = data_->shape.instances,
          .steps = data_->shape.steps,
          .states = std::max(data_->states, 1U),
          .rules = data_->rules.data(),
          .mixtures = static_cast<std::uint32_t>(data_->mixture_begin.size() - 1),
          .mixture_begin = data_->mixture_begin.data(),
          .mixture_action = data_->mixture_action.data(),
          .mixture_probability = data_->mixture_probability.data()};
}

}  // namespace rollcast
