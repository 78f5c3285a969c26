#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"
#include "model/distribution.hpp"
#include "model/validation.hpp"

namespace rollcast {
namespace {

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

}  // namespace

MdpBuilder::MdpBuilder(std::uint32_t states, std::uint32_t actions, std::uint32_t steps) {
  set_info({.shape = {.steps = steps, .states = states, .actions = actions}});
  ends_.resize(states);
}

MdpBuilder& MdpBuilder::name_states(Names names) {
  detail::ModelInfo info = info_;
  info.state_names = std::move(names);
  return set_info(std::move(info));
}

MdpBuilder& MdpBuilder::name_actions(Names names) {
  detail::ModelInfo info = info_;
  info.action_names = std::move(names);
  return set_info(std::move(info));
}

MdpBuilder& MdpBuilder::observe(std::uint32_t observations, Names names) {
  model::check_range("the number of observations", observations, 1, kMaxRows);
  if (!added_.empty() || !starts_.empty()) {
    throw InvalidArgument("observations were declared after outcomes or starts; expected before");
  }
  detail::ModelInfo info = info_;
  info.shape.observations = observations;
  info.observation_names = std::move(names);
  return set_info(std::move(info));
}

MdpBuilder& MdpBuilder::reserve(std::size_t outcomes) {
  added_.reserve(outcomes);
  return *this;
}

MdpBuilder& MdpBuilder::add(std::uint32_t state, std::uint32_t action, const Outcome& outcome,
                            std::uint32_t step) {
  const std::uint32_t row = row_of(state, action, step);
  model::check_range("the number of outcomes", added_.size() + 1, 1, kMaxOutcomes);
  model::check_outcome(info_, row, outcome);
  noisy_ = noisy_ || outcome.deviation > 0;
  const std::uint32_t entry = outcome.next_state | (outcome.terminal ? core::kTerminalBit : 0);
  // Adding 0 turns -0 into 0, so that equal models have equal bits.
  added_.push_back({row, entry, outcome.probability, outcome.reward + 0.0, outcome.deviation + 0.0F,
                    outcome.observation});
  return *this;
}

MdpBuilder& MdpBuilder::add_bernoulli(std::uint32_t state, std::uint32_t action,
                                      const Outcome& outcome, std::uint32_t step) {
  const std::uint32_t row = row_of(state, action, step);
  model::check_probability(
      outcome.reward, [&] { return "the Bernoulli reward of " + model::describe_row(info_, row); });
  model::check_outcome(info_, row, outcome);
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
  model::check_start(info_, state, probability, observation);
  starts_.push_back({state, observation, probability});
  return *this;
}

MdpBuilder& MdpBuilder::end_in(std::uint32_t state) {
  model::check_index("terminal state", state, info_.shape.states);
  ends_[state] = true;
  return *this;
}

Mdp MdpBuilder::build() const {
  detail::ModelLists lists;
  fill_rows(lists);
  fill_start(lists);
  Mdp mdp(std::make_shared<detail::ModelData>(info_, std::move(lists)));
  model::check_no_dead_ends(mdp);
  return mdp;
}

MdpBuilder& MdpBuilder::set_info(detail::ModelInfo info) {
  model::check_sizes(info);
  info_ = std::move(info);
  return *this;
}

std::uint32_t MdpBuilder::row_of(std::uint32_t state, std::uint32_t action,
                                 std::uint32_t step) const {
  const core::ModelShape& shape = info_.shape;
  model::check_index("state", state, shape.states);
  model::check_index("action", action, shape.actions);
  model::check_index("step", step, shape.steps);
  return (step * shape.states + state) * shape.actions + action;
}

void MdpBuilder::fill_rows(detail::ModelLists& model) const {
  const core::ModelShape& shape = info_.shape;
  const std::size_t rows = shape.rows();

  // A counting sort, after which row r's outcomes are order[row_begin[r]] onwards.
  std::vector<std::uint32_t>& row_begin = model.row_begin;
  row_begin.assign(rows + 1, 0);
  for (const Added& outcome : added_) ++row_begin[outcome.row];
  std::partial_sum(row_begin.begin(), row_begin.end(), row_begin.begin());
  std::vector<std::uint32_t> order(added_.size());
  for (auto i = static_cast<std::uint32_t>(added_.size()); i-- > 0;) {
    order[--row_begin[added_[i].row]] = i;
  }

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
    if (list.empty() || ends_[row / shape.actions % shape.states]) continue;

    const auto key = [](const Added& o) {
      return std::tuple(o.entry & ~core::kTerminalBit, o.reward, o.entry, o.deviation,
                        o.observation);
    };
    for_each_merged(list, key, [&](const Added& outcome, double probability) {
      model.probability.push_back(probability);
      model.entry.push_back(outcome.entry);
      model.reward.push_back(outcome.reward);
      if (noisy_) model.deviation.push_back(outcome.deviation);
      if (shape.observations > 0) model.observation.push_back(outcome.observation);
    });
    model::normalize(std::span(model.probability).subspan(first),
                     [&] { return model::describe_row(info_, row); });
  }
  row_begin[rows] = static_cast<std::uint32_t>(model.entry.size());
  model::find_mean_rewards(model);
  // The noise may have been only on outcomes that were dropped.
  if (std::ranges::all_of(model.deviation, std::logical_not())) model.deviation.clear();
}

void MdpBuilder::fill_start(detail::ModelLists& model) const {
  std::vector<Start> starts = starts_.empty() ? std::vector<Start>{{0, 0, 1}} : starts_;
  const auto key = [](const Start& start) { return std::pair(start.state, start.observation); };
  for_each_merged(starts, key, [&](const Start& start, double probability) {
    model.start_state.push_back(start.state);
    model.start_probability.push_back(probability);
    if (info_.shape.observations > 0) model.start_observation.push_back(start.observation);
  });
  model::normalize(model.start_probability, [] { return "the start"; });
  model.start_begin = {0, static_cast<std::uint32_t>(model.start_state.size())};
}

}  // namespace rollcast
