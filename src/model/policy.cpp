#include <algorithm>
#include <utility>

#include <fmt/format.h>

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
  detail::RuleList list;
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

/// Appends the entries of `row` that are not 0, rescaled to sum to 1.
template <class Place>
void find_shares(std::span<const double> row, const Place& place,
                 std::vector<detail::Share>& shares) {
  double sum = 0;
  for (const double probability : row) {
    model::check_probability(probability, place);
    sum += probability;
  }
  model::check_sum(sum, place);
  for (std::uint32_t action = 0; action < row.size(); ++action) {
    if (row[action] > 0) shares.push_back({action, row[action] / sum});
  }
}

/// Returns a number above every action in them.
std::uint32_t check_mixtures(const detail::RuleList& list) {
  const std::vector<std::uint32_t>& edges = list.mixture_begin;
  if (edges.empty() || !std::ranges::is_sorted(edges) ||
      edges.back() != list.mixture_action.size() ||
      edges.back() != list.mixture_probability.size()) {
    throw InvalidArgument("the policy's mixtures do not line up with their actions");
  }
  std::uint32_t needed = 0;
  for (std::size_t mixture = 0; mixture + 1 < edges.size(); ++mixture) {
    const auto place = [&] { return fmt::format("the policy's mixture {}", mixture); };
    double sum = 0;
    for (std::uint32_t i = edges[mixture]; i < edges[mixture + 1]; ++i) {
      model::check_probability(list.mixture_probability[i], place);
      sum += list.mixture_probability[i];
      needed = std::max(needed, std::min(list.mixture_action[i], core::kMixtureBit) + 1);
    }
    model::check_sum(sum, place);
  }
  return needed;
}

}  // namespace

Policy::Policy(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

Policy Policy::uniform() { return Policy(Data{.list = {.rules = {core::kUniformRule}}}); }

Policy Policy::deterministic(const Mdp& mdp, std::vector<std::uint32_t> actions,
                             PolicyShape shape) {
  check_size(mdp, shape, actions.size(), 1);
  for (const std::uint32_t action : actions) {
    // Such a number would read as a mixture.
    if (action >= core::kMixtureBit && action != kAnyAction) {
      model::check_index("the policy's action", action, mdp.actions());
    }
  }
  return from_rules(mdp, {.rules = std::move(actions)}, shape);
}

Policy Policy::stochastic(const Mdp& mdp, std::span<const double> probabilities,
                          PolicyShape shape) {
  check_size(mdp, shape, probabilities.size(), mdp.actions());
  const std::uint32_t actions = mdp.actions();
  const std::uint32_t states = model::table_rows(mdp, shape);
  detail::RuleList list;
  std::vector<detail::Share> shares;
  for (std::size_t i = 0; i < probabilities.size() / actions; ++i) {
    const auto state = static_cast<std::uint32_t>(i % states);
    const At at{.step = static_cast<std::uint32_t>(i / states % shape.steps),
                .instance = static_cast<std::uint32_t>(i / states / shape.steps)};
    const auto place = [&] { return "the policy in " + model::describe(mdp, shape, state, at); };
    shares.clear();
    if (acts(mdp, shape, state, at))
      find_shares(probabilities.subspan(i * actions, actions), place, shares);
    list.add(shares);
  }
  return from_rules(mdp, std::move(list), shape);
}

Policy Policy::from_rules(const Mdp& mdp, detail::RuleList list, PolicyShape shape) {
  check_size(mdp, shape, list.rules.size(), 1);
  Policy policy = from_rules(std::move(list), shape);
  policy.check_fits(mdp);
  return policy;
}

Policy Policy::from_rules(detail::RuleList list, PolicyShape shape) {
  const std::size_t tables = std::size_t{shape.instances} * shape.steps;
  if (tables == 0 || list.rules.empty() || list.rules.size() % tables != 0) {
    throw InvalidArgument("the policy's rules do not fill its shape");
  }
  const auto rows = static_cast<std::uint32_t>(list.rules.size() / tables);
  std::uint32_t needed = check_mixtures(list);
  std::uint32_t mixtures_needed = 0;
  for (const std::uint32_t rule : list.rules) {
    const bool mixed = rule >= core::kMixtureBit;
    needed = std::max(needed, mixed ? 0 : rule + 1);
    // kUniformRule wraps to 0.
    mixtures_needed = std::max(mixtures_needed, mixed ? (rule + 1) % core::kMixtureBit : 0);
  }
  model::check_range("the number of mixtures that the rules name", mixtures_needed, 0,
                     list.mixture_begin.size() - 1);
  return Policy(Data{shape, rows, needed, std::move(list)});
}

const detail::RuleList& Policy::rules() const { return data_->list; }

bool Policy::operator==(const Policy& other) const {
  return data_ == other.data_ || (shape() == other.shape() && rules() == other.rules());
}

PolicyShape Policy::shape() const { return data_->shape; }

Policy Policy::slice(std::uint32_t first, std::uint32_t count) const {
  if (shape().instances == 1) return *this;
  model::check_instances(first, count, shape().instances);
  detail::RuleList list;
  for (std::uint32_t table = first; table < first + count; ++table)
    list.add_table(view(), table, shape().steps, data_->states);
  return from_rules(std::move(list), {shape().steps, count, shape().observes});
}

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
  return rules().view(shape().instances, shape().steps, std::max(data_->states, 1U));
}

}  // namespace rollcast
