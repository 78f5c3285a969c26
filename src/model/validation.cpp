#include "model/validation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <rollcast/core/random.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"
#include "model/distribution.hpp"

namespace rollcast::model {
namespace {

void check_name_count(const Names& names, std::uint32_t count, std::string_view kind) {
  if (!names.empty() && names.size() != count) {
    throw InvalidArgument(fmt::format("{} names were given for {} {}", names.size(), count, kind));
  }
}

template <class Place>
void check_observation(std::uint32_t observation, std::uint32_t observations, const Place& place) {
  if (observation < std::max(observations, 1U)) return;
  throw InvalidArgument(fmt::format(
      "an observation for {} is {}; expected {}", place(), observation,
      observations == 0 ? "a model with observations" : fmt::format("0 to {}", observations - 1)));
}

void check_row_goes_on(const Mdp& mdp, const core::ModelView& model, std::size_t row) {
  const std::size_t table = row / model.actions / model.states;
  const auto step = static_cast<std::uint32_t>(table % model.steps);
  const auto instance = static_cast<std::uint32_t>(table / model.steps);
  if (model.steps > 1 && step + 1 == model.steps) return;  // Nothing follows the last step.
  const core::Range outcomes = model.outcomes(row);
  for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
    const std::uint32_t next = model.next_state(i);
    if (model.terminal(i) || model.has_actions(model.first_row(instance, step + 1, next))) continue;
    throw InvalidArgument(fmt::format(
        "{} leads to state {}, which has no available action; expected that outcome to be terminal",
        describe_row(mdp.data().info(), row), mdp.state_names()[next]));
  }
}

template <class T>
void check_length(std::string_view name, const std::vector<T>& list, std::size_t expected) {
  if (list.size() != expected) {
    throw InvalidArgument(
        fmt::format("{} has {} entries; expected {}", name, list.size(), expected));
  }
}

/// `offsets` cut a list of `total` entries into `parts`.
void check_offsets(std::string_view name, const std::vector<std::uint32_t>& offsets,
                   std::size_t parts, std::size_t total) {
  check_length(name, offsets, parts + 1);
  if (offsets.front() != 0 || offsets.back() != total || !std::ranges::is_sorted(offsets)) {
    throw InvalidArgument(
        fmt::format("{} is out of order; expected it to rise from 0 to {}", name, total));
  }
}

void check_lengths(const core::ModelShape& shape, const detail::ModelLists& lists) {
  const std::size_t outcomes = lists.probability.size();
  check_range("the number of outcomes", outcomes, 1, kMaxOutcomes);
  check_offsets("row_begin", lists.row_begin, shape.rows(), outcomes);
  check_length("next_state", lists.entry, outcomes);
  check_length("reward", lists.reward, outcomes);
  if (!lists.deviation.empty()) check_length("deviation", lists.deviation, outcomes);
  check_length("observation", lists.observation, shape.observations > 0 ? outcomes : 0);

  const std::size_t starts = lists.start_probability.size();
  check_offsets("start_begin", lists.start_begin, shape.instances, starts);
  check_length("start_state", lists.start_state, starts);
  check_length("start_observation", lists.start_observation, shape.observations > 0 ? starts : 0);
}

/// Rescaling a distribution that is 1 but for rounding would change its bits for nothing.
template <class Place>
void settle(std::span<double> probabilities, const Place& place) {
  if (std::ranges::contains(probabilities, 0.0)) {
    throw InvalidArgument(fmt::format("a probability for {} is 0; expected more", place()));
  }
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  const double rounding =
      2 * std::numeric_limits<double>::epsilon() * static_cast<double>(probabilities.size());
  if (std::abs(sum - 1) > rounding) normalize(probabilities, place);
}

void check_row(const detail::ModelInfo& info, detail::ModelLists& lists, std::size_t row) {
  const core::Range outcomes{lists.row_begin[row], lists.row_begin[row + 1]};
  if (outcomes.empty()) return;
  std::pair last(0U, -std::numeric_limits<double>::infinity());
  for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
    const Outcome outcome{.probability = lists.probability[i],
                          .next_state = lists.entry[i] & ~core::kTerminalBit,
                          .reward = lists.reward[i],
                          .deviation = lists.deviation.empty() ? 0 : lists.deviation[i],
                          .observation = lists.observation.empty() ? 0 : lists.observation[i]};
    check_outcome(info, row, outcome);
    const std::pair key(outcome.next_state, outcome.reward);
    if (key < std::exchange(last, key)) {
      throw InvalidArgument(fmt::format(
          "the outcomes of {} are out of order; expected them by next state, then reward",
          describe_row(info, row)));
    }
  }
  settle(std::span(lists.probability).subspan(outcomes.begin, outcomes.size()),
         [&] { return describe_row(info, row); });
}

void check_starts(const detail::ModelInfo& info, detail::ModelLists& lists,
                  std::uint32_t instance) {
  const core::Range starts{lists.start_begin[instance], lists.start_begin[instance + 1]};
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    check_start(info, lists.start_state[i], lists.start_probability[i],
                lists.start_observation.empty() ? 0 : lists.start_observation[i]);
    if (i > starts.begin && lists.start_state[i] < lists.start_state[i - 1]) {
      throw InvalidArgument(fmt::format("start state {} follows {}; expected them in rising order",
                                        lists.start_state[i], lists.start_state[i - 1]));
    }
  }
  settle(std::span(lists.start_probability).subspan(starts.begin, starts.size()), [&] {
    return fmt::format("the start of instance {}", info.shape.first_instance + instance);
  });
}

}  // namespace

std::string describe_row(const detail::ModelInfo& info, std::size_t row) {
  const core::ModelShape& shape = info.shape;
  const auto state = static_cast<std::uint32_t>(row / shape.actions % shape.states);
  const std::size_t table = row / shape.actions / shape.states;
  std::string place = "state " + info.state_names[state];
  if (shape.steps > 1) place += fmt::format(" at step {}", table % shape.steps);
  if (shape.instances > 1 || shape.first_instance > 0) {
    place += fmt::format(" of instance {}", shape.first_instance + (table / shape.steps));
  }
  return place + ", action " + info.action_names[static_cast<std::uint32_t>(row % shape.actions)];
}

void check_sizes(const detail::ModelInfo& info) {
  const core::ModelShape& shape = info.shape;
  check_range("the number of states", shape.states, 1, kMaxRows);
  check_range("the number of actions", shape.actions, 1, kMaxRows);
  check_range("the number of steps", shape.steps, 1, kMaxRows);
  check_range("the number of instances", shape.instances, 1, kMaxRows);
  check_range("the first instance", shape.first_instance, 0, core::kMaxIdentity - shape.instances);
  // Each product is checked before the next, which therefore cannot overflow.
  const std::uint64_t pairs = std::uint64_t{shape.states} * shape.actions;
  check_range("states x actions", pairs, 1, kMaxRows);
  check_range("steps x states x actions", pairs * shape.steps, 1, kMaxRows);
  check_range("instances x steps x states x actions", shape.rows(), 1, kMaxRows);
  check_range("states x actions x observations", pairs * shape.observations, 0, kMaxRows / 2);
  check_name_count(info.state_names, shape.states, "states");
  check_name_count(info.action_names, shape.actions, "actions");
  check_name_count(info.observation_names, shape.observations, "observations");
}

void check_outcome(const detail::ModelInfo& info, std::size_t row, const Outcome& outcome) {
  const auto place = [&] { return describe_row(info, row); };
  if (outcome.next_state >= info.shape.states) {
    throw InvalidArgument(fmt::format("a next state for {} is {}; expected 0 to {}", place(),
                                      outcome.next_state, info.shape.states - 1));
  }
  check_probability(outcome.probability, place);
  constexpr double kLargest = std::numeric_limits<float>::max();
  const bool reward_fits = std::abs(outcome.reward) <= kLargest;  // False for NaN.
  if (!reward_fits) {
    throw InvalidArgument(
        fmt::format("a reward for {} is {}; expected a finite number within float32's range",
                    place(), outcome.reward));
  }
  constexpr double kMostDeviations = 8;  // No sampled noise is as large.
  const bool noise_fits =
      outcome.deviation >= 0 &&
      std::abs(outcome.reward) + (kMostDeviations * outcome.deviation) <= kLargest;
  if (!noise_fits) {
    throw InvalidArgument(fmt::format(
        "a reward deviation for {} is {}; expected 0 or more, and rewards within float32's range",
        place(), outcome.deviation));
  }
  check_observation(outcome.observation, info.shape.observations, place);
}

void check_start(const detail::ModelInfo& info, std::uint32_t state, double probability,
                 std::uint32_t observation) {
  check_index("start state", state, info.shape.states);
  const auto place = [&] { return "starting in state " + info.state_names[state]; };
  check_probability(probability, place);
  check_observation(observation, info.shape.observations, place);
}

void check_no_dead_ends(const Mdp& mdp) {
  if (mdp.data().info().complete) return;
  const core::ModelView model = mdp.view();
  for (std::uint32_t instance = 0; instance < model.instances; ++instance) {
    const core::Range starts = model.starts(instance);
    for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
      if (model.has_actions(model.first_row(instance, 0, model.start_state[i]))) continue;
      throw InvalidArgument(
          fmt::format("episodes start in {}, which has no available action",
                      mdp.describe(model.start_state[i], {.instance = instance})));
    }
  }
  for (std::size_t row = 0; row < model.rows(); ++row) check_row_goes_on(mdp, model, row);
}

Mdp checked_mdp(detail::ModelInfo info, detail::ModelLists lists) {
  check_sizes(info);
  check_lengths(info.shape, lists);
  for (std::size_t row = 0; row < info.shape.rows(); ++row) check_row(info, lists, row);
  for (std::uint32_t i = 0; i < info.shape.instances; ++i) check_starts(info, lists, i);
  find_mean_rewards(lists);
  Mdp mdp(std::make_shared<detail::ModelData>(std::move(info), std::move(lists)));
  check_no_dead_ends(mdp);
  return mdp;
}

void find_mean_rewards(detail::ModelLists& lists) {
  lists.mean_reward.assign(lists.row_begin.size() - 1, 0);
  for (std::size_t row = 0; row < lists.mean_reward.size(); ++row) {
    for (std::uint32_t i = lists.row_begin[row]; i < lists.row_begin[row + 1]; ++i) {
      lists.mean_reward[row] += lists.probability[i] * lists.reward[i];
    }
  }
}

}  // namespace rollcast::model
