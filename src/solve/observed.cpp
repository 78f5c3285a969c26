#include "solve/observed.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/core/action_tables.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/availability.hpp"
#include "model/checks.hpp"
#include "solve/request.hpp"

namespace rollcast::exact {
namespace {

/// Makes the model whose states are the (state, observation) pairs of another.
class Pairing {
 public:
  Pairing(const Mdp& mdp, const Policy& policy)
      : mdp_(&mdp), model_(mdp.view()), policy_(policy.view()), shape_(model_) {
    shape_.steps = std::min(model_.steps, mdp.horizon().value_or(1));
    model::check_range(
        "for a policy that observes, instances x steps x states x observations x actions",
        shape_.rows() * model_.observations, 1, kMaxRows);
    shape_.states *= model_.observations;
    shape_.observations = 0;
  }

  [[nodiscard]] Mdp make() const {
    detail::ModelLists lists{.row_begin = {0}};
    lists.row_begin.reserve(shape_.rows() + 1);
    for_each_row([&](std::size_t row, bool kept) {
      const std::uint64_t end =
          std::uint64_t{lists.row_begin.back()} + (kept ? model_.outcomes(row).size() : 0);
      model::check_range(
          "for a policy that observes, the number of outcomes of all (state, "
          "observation) pairs",
          end, 0, kMaxOutcomes);
      lists.row_begin.push_back(static_cast<std::uint32_t>(end));
    });
    copy_outcomes(lists);
    lists.start_begin.assign(model_.start_begin, model_.start_begin + model_.instances + 1);
    for (std::uint32_t i = 0; i < lists.start_begin.back(); ++i) {
      lists.start_state.push_back(start_pair(i));
      lists.start_probability.push_back(model_.start_probability[i]);
    }
    const Mdp paired(std::make_shared<detail::ModelData>(
        detail::ModelInfo{.shape = shape_, .state_names = names()}, std::move(lists)));
    return paired.with_horizon(mdp_->horizon()).with_discount(mdp_->discount());
  }

 private:
  [[nodiscard]] std::uint32_t start_pair(std::uint32_t start) const {
    return model_.start_state[start] * model_.observations + model_.start_observation[start];
  }

  [[nodiscard]] std::uint32_t next_pair(std::uint32_t outcome) const {
    return model_.next_state(outcome) * model_.observations + model_.observation[outcome];
  }

  /// [pair], whether an episode of the instance can start or go on in it.
  [[nodiscard]] std::vector<bool> occurring(std::uint32_t instance) const {
    std::vector<bool> occurs(shape_.states);
    const core::Range starts = model_.starts(instance);
    for (std::uint32_t i = starts.begin; i < starts.end; ++i) occurs[start_pair(i)] = true;
    const std::uint32_t end = model_.row_begin[model_.first_row(instance + 1, 0, 0)];
    for (std::uint32_t i = model_.row_begin[model_.first_row(instance, 0, 0)]; i < end; ++i) {
      if (!model_.terminal(i)) occurs[next_pair(i)] = true;
    }
    return occurs;
  }

  /// Calls `visit(row, kept)` for each new row in turn, with the old row that it is a copy of.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    std::vector<bool> taken(model_.actions);
    for (At at; at.instance < model_.instances; ++at.instance) {
      const std::vector<bool> occurs = occurring(at.instance);
      for (at.step = 0; at.step < shape_.steps; ++at.step) {
        for (std::uint32_t pair = 0; pair < shape_.states; ++pair) {
          const std::size_t first =
              model_.first_row(at.instance, at.step, pair / model_.observations);
          taken.assign(model_.actions, false);
          policy_.for_each_action(
              covering_rule(model_, policy_, pair % model_.observations, at), model_, first,
              [&](std::uint32_t action, double) { taken[action] = occurs[pair]; });
          for (std::uint32_t action = 0; action < model_.actions; ++action) {
            visit(first + action, taken[action]);
          }
        }
      }
    }
  }

  void copy_outcomes(detail::ModelLists& lists) const {
    lists.mean_reward.reserve(shape_.rows());
    lists.probability.reserve(lists.row_begin.back());
    lists.entry.reserve(lists.row_begin.back());
    lists.reward.reserve(lists.row_begin.back());
    for_each_row([&](std::size_t row, bool kept) {
      lists.mean_reward.push_back(kept ? model_.mean_reward[row] : 0);
      const core::Range outcomes = model_.outcomes(row);
      for (std::uint32_t i = outcomes.begin; kept && i < outcomes.end; ++i) {
        lists.probability.push_back(model_.probability[i]);
        lists.entry.push_back(next_pair(i) | (model_.entry[i] & core::kTerminalBit));
        lists.reward.push_back(model_.reward[i]);
      }
    });
  }

  /// Only an endless episode is reported by its state.
  [[nodiscard]] Names names() const {
    if (can_sweep(*mdp_)) return {};
    std::vector<std::string> names(shape_.states);
    for (std::uint32_t i = 0; i < model_.start_begin[model_.instances]; ++i) {
      names[start_pair(i)] =
          fmt::format("{} with observation {}", mdp_->state_names()[model_.start_state[i]],
                      mdp_->observation_names()[model_.start_observation[i]]);
    }
    return Names(std::move(names));
  }

  const Mdp* mdp_;
  core::ModelView model_;
  core::PolicyView policy_;
  core::ModelShape shape_;
};

/// `policy`, with its rule for an observation in each pair that has it.
Policy over_pairs(const Mdp& mdp, const Policy& policy, const Mdp& paired) {
  const core::PolicyView rules = policy.view();
  const PolicyShape shape{.steps = std::min(rules.steps, mdp.horizon().value_or(1)),
                          .instances = rules.tables};
  const std::size_t places = std::size_t{shape.instances} * shape.steps * paired.states();
  const std::size_t entries = places * (rules.mixtures > 0 ? mdp.actions() : 1);
  model::check_range("for a policy that observes, its size over all (state, observation) pairs",
                     entries, 1, kMaxHorizonValues);
  const auto rule_at = [&](std::size_t place) {
    const auto layer = static_cast<std::uint32_t>(place / paired.states());
    return rules.rule(layer / shape.steps, layer % shape.steps,
                      static_cast<std::uint32_t>(place % mdp.observations()));
  };
  if (rules.mixtures == 0) {
    std::vector<std::uint32_t> actions(places);
    for (std::size_t place = 0; place < places; ++place) actions[place] = rule_at(place);
    return Policy::deterministic(paired, std::move(actions), shape);
  }
  const core::ModelView model = mdp.view();
  const std::size_t typical_row =
      std::size_t{model::typical_state(mdp).value_or(0)} * model.actions;
  std::vector<double> table(entries);
  for (std::size_t place = 0; place < places; ++place) {
    rules.for_each_action(
        rule_at(place), model, typical_row,
        [&](std::uint32_t action, double share) { table[place * model.actions + action] = share; });
  }
  return Policy::stochastic(paired, table, shape);
}

}  // namespace

Markov::Markov(const Mdp& given_mdp, const Policy& given_policy)
    : mdp(given_mdp), policy(given_policy) {
  given_policy.check_fits(given_mdp);
  if (!given_policy.shape().observes) return;
  observations = given_mdp.observations();
  mdp = Pairing(given_mdp, given_policy).make();
  policy = over_pairs(given_mdp, given_policy, mdp);
}

Values Markov::as_given(Values values) const {
  if (observations == 0) return values;
  const core::ModelView model = mdp.view();
  for (std::size_t layer = 0; layer < values.state_values.size() / model.states; ++layer) {
    const auto instance = static_cast<std::uint32_t>(layer / values.steps);
    const auto step = static_cast<std::uint32_t>(layer % values.steps);
    for (std::uint32_t pair = 0; pair < model.states; ++pair) {
      if (model.has_actions(model.first_row(instance, step, pair))) continue;
      values.state_values[layer * model.states + pair] = core::kUndefined;
    }
  }
  values.states /= observations;
  values.observations = observations;
  return values;
}

}  // namespace rollcast::exact
