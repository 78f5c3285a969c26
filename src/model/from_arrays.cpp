#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <rollcast/arrays.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/array_lookup.hpp"
#include "model/checks.hpp"
#include "model/distribution.hpp"
#include "model/validation.hpp"

namespace rollcast {
namespace model {
namespace {

using Lookup = std::optional<ArrayLookup>;

/// Calls `visit(point, probability)` for each term of the distribution that `array` has along
/// `axis`. With no array there is one term, at `point` itself.
template <class Place, class Visit>
void for_each_term(const Lookup& array, const Point& point, Axis axis, const Place& place,
                   const Visit& visit) {
  if (!array) return visit(point, 1.0);
  double sum = 0;
  array->for_each_nonzero(point, axis, [&](const Point& /*term*/, double probability) {
    check_probability(probability, place);
    sum += probability;
  });
  check_sum(sum, place);
  array->for_each_nonzero(
      point, axis, [&](const Point& term, double probability) { visit(term, probability / sum); });
}

/// The arrays of a model, with their axes checked against each other.
class ArrayModel {
 public:
  explicit ArrayModel(const MdpArrays& arrays)
      : transition_("transition", arrays.transition, "san", "ihr", sizes_),
        reward_(read("reward", arrays.reward, "", "ihsanro")),
        reward_probability_(read("reward_probability", arrays.reward_probability, "r", "ihsan")),
        deviation_(read("deviation", arrays.deviation, "", "ihsanro")),
        terminal_(read("terminal", arrays.terminal, "s", "i")),
        start_(read("start", arrays.start, "s", "i")),
        observation_(read("observation", arrays.observation, "o", "ihsan")),
        start_observation_(read("start_observation", arrays.start_observation, "o", "is")),
        bernoulli_(arrays.bernoulli),
        info_{.shape = {.instances = instances(),
                        .steps = std::max(sizes_[kStep], 1U),
                        .states = sizes_[kState],
                        .actions = sizes_[kAction],
                        .observations = sizes_[kObservation]},
              .state_names = arrays.state_names,
              .action_names = arrays.action_names,
              .observation_names = arrays.observation_names} {
    check_sizes(info_);
    check_form();
    info_.shape.instances = 1;  // They are built one by one.
  }

  [[nodiscard]] std::uint32_t instances() const { return std::max(sizes_[kInstance], 1U); }

  [[nodiscard]] Mdp build(std::uint32_t instance) const {
    const core::ModelShape& shape = info_.shape;
    MdpBuilder builder(shape.states, shape.actions, shape.steps);
    builder.name_states(info_.state_names).name_actions(info_.action_names);
    if (observation_) builder.observe(shape.observations, info_.observation_names);
    add_start(builder, instance);
    Point row{instance};
    for (row[kStep] = 0; row[kStep] < shape.steps; ++row[kStep]) {
      for (row[kState] = 0; row[kState] < shape.states; ++row[kState]) {
        if (is_terminal(row)) {
          builder.end_in(row[kState]);
          continue;
        }
        for (row[kAction] = 0; row[kAction] < shape.actions; ++row[kAction]) add_row(builder, row);
      }
    }
    const Mdp mdp = builder.build();
    return sizes_[kStep] > 0 ? mdp.with_horizon(shape.steps) : mdp;
  }

 private:
  Lookup read(std::string_view name, const std::optional<ArrayView>& array, std::string_view needed,
              std::string_view optional) {
    return array ? Lookup(std::in_place, name, *array, needed, optional, sizes_) : std::nullopt;
  }

  void check_form() const {
    const int reward_distributions =
        (transition_.has(kReward) ? 1 : 0) + (reward_probability_ ? 1 : 0);
    if (sizes_[kReward] > 0 && (reward_distributions != 1 || !reward_ || !reward_->has(kReward))) {
      throw InvalidArgument(
          "an array has the r axis; expected it in reward, and in either transition or "
          "reward_probability");
    }
    if (sizes_[kObservation] > 0 && !observation_) {
      throw InvalidArgument("an array has the o axis; expected the array observation too");
    }
    if (observation_ && !start_observation_ &&
        (observation_->has(kState) || observation_->has(kAction))) {
      throw InvalidArgument(
          "observations depend on the last state or action, which the start does not have; "
          "expected the array start_observation");
    }
  }

  [[nodiscard]] bool is_terminal(const Point& point) const {
    const double flag = terminal_ ? terminal_->at(point) : 0;
    if (flag != 0 && flag != 1) {
      throw InvalidArgument(fmt::format("terminal is {} for state {}; expected 0 or 1", flag,
                                        info_.state_names[point[kState]]));
    }
    return flag == 1;
  }

  void add_start(MdpBuilder& builder, std::uint32_t instance) const {
    const auto add_state = [&](Point start, double probability) {
      const auto place = [&] { return "starting in state " + info_.state_names[start[kState]]; };
      check_probability(probability, place);
      start[kNext] = start[kState];
      for_each_term(
          start_observation_ ? start_observation_ : observation_, start, kObservation,
          [&] { return "the observation on " + place(); },
          [&](const Point& seen, double share) {
            builder.add_start(seen[kState], probability * share, seen[kObservation]);
          });
    };
    if (!start_) return add_state({instance}, 1);
    builder.add_start(0, 0);  // So that a start of zeros is refused, and not taken for none.
    start_->for_each_nonzero({instance}, kState, add_state);
  }

  void add_row(MdpBuilder& builder, const Point& row) const {
    transition_.for_each_nonzero(row, kNext, [&](const Point& next, double probability) {
      check_probability(probability, [&] { return describe(row); });
      const auto place = [&](const char* what) {
        return [&, what] {
          return fmt::format("the {} of {}, next state {}", what, describe(row),
                             info_.state_names[next[kNext]]);
        };
      };
      for_each_term(reward_probability_, next, kReward, place("reward"),
                    [&](const Point& paid, double share) {
                      for_each_term(observation_, paid, kObservation, place("observation"),
                                    [&](const Point& seen, double chance) {
                                      add_outcome(builder, seen, probability * share * chance);
                                    });
                    });
    });
  }

  void add_outcome(MdpBuilder& builder, const Point& point, double probability) const {
    const Outcome outcome{.probability = probability,
                          .next_state = point[kNext],
                          .reward = reward_ ? reward_->at(point) : 0,
                          .deviation = deviation_ ? static_cast<float>(deviation_->at(point)) : 0,
                          .observation = point[kObservation]};
    if (bernoulli_) {
      builder.add_bernoulli(point[kState], point[kAction], outcome, point[kStep]);
    } else {
      builder.add(point[kState], point[kAction], outcome, point[kStep]);
    }
  }

  [[nodiscard]] std::string describe(const Point& row) const {
    const std::size_t state = (std::size_t{row[kStep]} * info_.shape.states) + row[kState];
    return describe_row(info_, (state * info_.shape.actions) + row[kAction]);
  }

  Point sizes_{};
  ArrayLookup transition_;
  Lookup reward_;
  Lookup reward_probability_;
  Lookup deviation_;
  Lookup terminal_;
  Lookup start_;
  Lookup observation_;
  Lookup start_observation_;
  bool bernoulli_;
  detail::ModelInfo info_;
};

}  // namespace
}  // namespace model

Mdp make_mdp(const MdpArrays& arrays) {
  const model::ArrayModel source(arrays);
  if (source.instances() == 1) return source.build(0);
  // Stacking in groups spares a million small instances the overhead of an Mdp each.
  constexpr std::size_t kGroupSize = 256;
  std::vector<Mdp> groups;
  std::vector<Mdp> group;
  std::uint64_t outcomes = 0;
  for (std::uint32_t instance = 0; instance < source.instances(); ++instance) {
    try {
      group.push_back(source.build(instance));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("instance {}: {}", instance, error.what()));
    }
    outcomes += group.back().outcome_count();
    model::check_range("the number of outcomes in the batch", outcomes, 1, kMaxOutcomes);
    if (group.size() < kGroupSize && instance + 1 < source.instances()) continue;
    groups.push_back(Mdp::stack(group));
    group.clear();
  }
  return groups.size() == 1 ? groups.front() : Mdp::stack(groups);
}

}  // namespace rollcast
