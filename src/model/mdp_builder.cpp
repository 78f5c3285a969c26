#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"
#include "model/distribution.hpp"

namespace rollcast {
namespace {

void check_name_count(const Names& names, std::uint32_t count, std::string_view kind) {
  if (!names.empty() && names.size() != count) {
    throw InvalidArgument(fmt::format("{} names were given for {} {}", names.size(), count, kind));
  }
}

/// Calls `keep(term, probability)` for each distinct `key` among `terms` whose probabilities add up
/// to more than 0. One canonical order makes samples independent of the order in which terms came.
template <class Term, class Key, class Keep>
void for_each_merged(std::vector<Term>& terms, const Key& key, const Keep& keep) {
  std::ranges::sort(terms, {},
                    [&](const Term& term) { return std::pair(key(term), term.probability); });
  for (auto first = terms.begin(), term = first; first != terms.end(); first = term) {
    double probability = 0;
    for (; term != terms.end() && key(*term) == key(*first); ++term)
      probability += term->probability;
    if (probability > 0) keep(*first, probability);
  }
}

/// Refuses a model in which an episode can be in a state with nothing to do.
void check_no_dead_ends(const Mdp& mdp) {
  const core::ModelView model = mdp.view();
  for (std::uint32_t i = 0; i < model.starts(0).end; ++i) {
    if (!model.has_actions(model.first_row(0, 0, model.start_state[i]))) {
      throw InvalidArgument(fmt::format("episodes start in {}, which has no available action",
                                        mdp.describe(model.start_state[i])));
    }
  }
  // Nothing follows the last of several steps.
  const std::uint32_t followed_steps = std::max(model.steps - 1, 1U);
  for (std::uint32_t step = 0; step < followed_steps; ++step) {
    for (std::uint32_t state = 0; state < model.states; ++state) {
      const std::size_t first = model.first_row(0, step, state);
      for (std::uint32_t action = 0; action < model.actions; ++action) {
        const core::Range row = model.outcomes(first + action);
        for (std::uint32_t i = row.begin; i < row.end; ++i) {
          const std::uint32_t next = model.next_state(i);
          if (model.terminal(i) || model.has_actions(model.first_row(0, step + 1, next))) continue;
          throw InvalidArgument(
              fmt::format("{}, action {} leads to state {}, which has no available action; "
                          "expected that outcome to be terminal",
                          mdp.describe(state, {.step = step}), mdp.action_names()[action],
                          mdp.state_names()[next]));
        }
      }
    }
  }
}

}  // namespace

MdpBuilder::MdpBuilder(std::uint32_t states, std::uint32_t actions, std::uint32_t steps)
    : states_(states), actions_(actions), steps_(steps) {
  model::check_range("the number of states", states, 1, kMaxRows);
  model::check_range("the number of actions", actions, 1, kMaxRows);
  model::check_range("the number of steps", steps, 1, kMaxRows);
  model::check_range("states x actions", std::uint64_t{states} * actions, 1, kMaxRows);
  model::check_range("steps x states x actions", std::uint64_t{states} * actions * steps, 1,
                     kMaxRows);
  ends_.resize(states);
}

MdpBuilder& MdpBuilder::name_states(Names names) {
  check_name_count(names, states_, "states");
  state_names_ = std::move(names);
  return *this;
}

MdpBuilder& MdpBuilder::name_actions(Names names) {
  check_name_count(names, actions_, "actions");
  action_names_ = std::move(names);
  return *this;
}

MdpBuilder& MdpBuilder::observe(std::uint32_t observations, Names names) {
  model::check_range("the number of observations", observations, 1, kMaxRows);
  model::check_range("states x actions x observations",
                     std::uint64_t{states_} * actions_ * observations, 1, kMaxRows / 2);
  check_name_count(names, observations, "observations");
  if (!added_.empty() || !starts_.empty()) {
    throw InvalidArgument("observations were declared after outcomes or starts; expected before");
  }
  observations_ = observations;
  observation_names_ = std::move(names);
  return *this;
}

MdpBuilder& MdpBuilder::add(std::uint32_t state, std::uint32_t action, const Outcome& outcome,
                            std::uint32_t step) {
  model::check_index("state", state, states_);
  model::check_index("action", action, actions_);
  model::check_index("step", step, steps_);
  model::check_range("the number of outcomes", added_.size() + 1, 1, kMaxOutcomes);
  const std::uint32_t row = (step * states_ + state) * actions_ + action;
  if (outcome.next_state >= states_) {
    throw InvalidArgument(fmt::format("a next state for {} is {}; expected 0 to {}", describe(row),
                                      outcome.next_state, states_ - 1));
  }
  model::check_probability(outcome.probability, [&] { return describe(row); });
  const bool fits = std::abs(outcome.reward) <= std::numeric_limits<float>::max();
  if (!fits) {
    throw InvalidArgument(
        fmt::format("a reward for {} is {}; expected a finite number within float32's range",
                    describe(row), outcome.reward));
  }
  if (!std::isfinite(outcome.deviation) || outcome.deviation < 0) {
    throw InvalidArgument(fmt::format("a reward deviation for {} is {}; expected 0 or more",
                                      describe(row), outcome.deviation));
  }
  model::check_index("observation", outcome.observation, std::max(observations_, 1U));
  noisy_ = noisy_ || outcome.deviation > 0;
  const std::uint32_t entry = outcome.next_state | (outcome.terminal ? core::kTerminalBit : 0);
  // Adding 0 turns -0 into 0, so that equal models have equal bits.
  added_.push_back({row, entry, outcome.probability, outcome.reward + 0.0, outcome.deviation + 0.0F,
                    outcome.observation});
  return *this;
}

MdpBuilder& MdpBuilder::add_bernoulli(std::uint32_t state, std::uint32_t action,
                                      const Outcome& outcome, std::uint32_t step) {
  model::check_probability(outcome.reward, [&] {
    return fmt::format("the reward of state {}, action {}", state, action);
  });
  const double chance = std::min(outcome.reward, 1.0);
  for (const double reward : {0.0, 1.0}) {
    Outcome part = outcome;
    part.probability *= reward == 1 ? chance : 1 - chance;
    part.reward = reward;
    add(state, action, part, step);
  }
  return *this;
}

MdpBuilder& MdpBuilder::add_start(std::uint32_t state, double probability,
                                  std::uint32_t observation) {
  model::check_index("start state", state, states_);
  model::check_probability(probability, [&] { return "starting in state " + state_names_[state]; });
  model::check_index("observation", observation, std::max(observations_, 1U));
  starts_.push_back({state, observation, probability});
  return *this;
}

MdpBuilder& MdpBuilder::end_in(std::uint32_t state) {
  model::check_index("terminal state", state, states_);
  ends_[state] = true;
  return *this;
}

Mdp MdpBuilder::build() const {
  detail::ModelLists lists;
  fill_rows(lists);
  fill_start(lists);
  detail::ModelInfo info{.shape = {.steps = steps_,
                                   .states = states_,
                                   .actions = actions_,
                                   .observations = observations_},
                         .state_names = state_names_,
                         .action_names = action_names_,
                         .observation_names = observation_names_};
  Mdp mdp(std::make_shared<detail::ModelData>(std::move(info), std::move(lists)));
  check_no_dead_ends(mdp);
  return mdp;
}

std::string MdpBuilder::describe(std::size_t row) const {
  const auto action = static_cast<std::uint32_t>(row % actions_);
  const auto state = static_cast<std::uint32_t>(row / actions_ % states_);
  const std::string step = steps_ > 1 ? fmt::format(" at step {}", row / actions_ / states_) : "";
  return fmt::format("state {}{}, action {}", state_names_[state], step, action_names_[action]);
}

void MdpBuilder::fill_rows(detail::ModelLists& model) const {
  const std::uint32_t rows = steps_ * states_ * actions_;

  // A counting sort, after which row r's outcomes are order[row_begin[r]] onwards.
  std::vector<std::uint32_t>& row_begin = model.row_begin;
  row_begin.assign(std::size_t{rows} + 1, 0);
  for (const Added& outcome : added_) ++row_begin[outcome.row];
  std::partial_sum(row_begin.begin(), row_begin.end(), row_begin.begin());
  std::vector<std::uint32_t> order(added_.size());
  for (auto i = static_cast<std::uint32_t>(added_.size()); i-- > 0;) {
    order[--row_begin[added_[i].row]] = i;
  }

  model.mean_reward.resize(rows);
  model.probability.reserve(added_.size());
  model.entry.reserve(added_.size());
  model.reward.reserve(added_.size());
  std::vector<Added> list;
  for (std::uint32_t row = 0; row < rows; ++row) {
    list.clear();
    for (std::uint32_t i = row_begin[row]; i < row_begin[row + 1]; ++i) {
      list.push_back(added_[order[i]]);
      if (ends_[list.back().entry & ~core::kTerminalBit]) list.back().entry |= core::kTerminalBit;
    }
    const std::size_t first = model.entry.size();
    row_begin[row] = static_cast<std::uint32_t>(first);
    if (list.empty() || ends_[row / actions_ % states_]) continue;

    const auto key = [](const Added& o) {
      return std::tuple(o.entry & ~core::kTerminalBit, o.reward, o.entry, o.deviation,
                        o.observation);
    };
    for_each_merged(list, key, [&](const Added& outcome, double probability) {
      model.probability.push_back(probability);
      model.entry.push_back(outcome.entry);
      model.reward.push_back(outcome.reward);
      if (noisy_) model.deviation.push_back(outcome.deviation);
      if (observations_ > 0) model.observation.push_back(outcome.observation);
    });
    model::normalize(std::span(model.probability).subspan(first), [&] { return describe(row); });
    for (std::size_t i = first; i < model.entry.size(); ++i) {
      model.mean_reward[row] += model.probability[i] * model.reward[i];
    }
  }
  row_begin[rows] = static_cast<std::uint32_t>(model.entry.size());
}

void MdpBuilder::fill_start(detail::ModelLists& model) const {
  std::vector<Start> starts = starts_.empty() ? std::vector<Start>{{0, 0, 1}} : starts_;
  const auto key = [](const Start& start) { return std::pair(start.state, start.observation); };
  for_each_merged(starts, key, [&](const Start& start, double probability) {
    model.start_state.push_back(start.state);
    model.start_probability.push_back(probability);
    if (observations_ > 0) model.start_observation.push_back(start.observation);
  });
  model::normalize(model.start_probability, [] { return "the start"; });
  model.start_begin = {0, static_cast<std::uint32_t>(model.start_state.size())};
}

}  // namespace rollcast
