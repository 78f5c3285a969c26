#include "learn/learner_view.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "model/availability.hpp"
#include "model/checks.hpp"

namespace rollcast {
namespace learning {
namespace {

constexpr double kUsualDiscount = 0.99;

/// Hands out the words of a run's memory.
class Layout {
 public:
  std::uint32_t take(double words) {
    // Indices within a group of lanes have 32 bits.
    constexpr double kMostWords = (1U << 25) - 32;
    if (size_ + words > kMostWords) {
      throw InvalidArgument(
          fmt::format("a run's tables would take over {:.0f} MiB; expected at most 128",
                      (size_ + words) / (1U << 18)));
    }
    return std::exchange(size_, size_ + static_cast<std::uint32_t>(words));
  }

  /// An odd number of cache lines, so that the same cell of many runs falls in different sets.
  [[nodiscard]] std::uint32_t padded() const { return (size_ + 15) / 16 * 16 | 16; }

 private:
  std::uint32_t size_ = 0;
};

float checked_number(std::string_view what, double value) {
  constexpr double kLargest = 1e30;
  if (std::abs(value) <= kLargest) return static_cast<float>(value);
  throw InvalidArgument(fmt::format("{} is {}; expected -1e30 to 1e30", what, value));
}

core::ScheduleView view_of(std::string_view what, const Schedule& schedule, std::uint32_t budget) {
  model::check_chance(what, schedule.first);
  if (!schedule.last) {
    if (!schedule.over) return {static_cast<float>(schedule.first)};
    throw InvalidArgument(
        fmt::format("{} changes over {}, but has no last value", what, *schedule.over));
  }
  model::check_chance(fmt::format("the last value of {}", what), *schedule.last);
  model::check_range(fmt::format("the time over which {} changes", what), schedule.over.value_or(1),
                     1, kMaxLearningSteps);
  const auto steady = [&](double value) {
    constexpr double kSmallest = 1e-30;
    if (schedule.decay == Decay::kLinear) return static_cast<float>(value);
    if (value < kSmallest) {
      throw InvalidArgument(
          fmt::format("{} is {} at one end; expected above 0, or a linear decay", what, value));
    }
    return static_cast<float>(schedule.decay == Decay::kHarmonic ? 1 / value : core::log_of(value));
  };
  const float first = steady(schedule.first);
  return {first, steady(*schedule.last) - first,
          1 / static_cast<float>(schedule.over.value_or(budget)), schedule.decay};
}

core::Sights sights_of(const Mdp& mdp, bool per_step) {
  if (mdp.observations() > 0 && !model::typical_state(mdp)) {
    throw InvalidArgument(
        "the agent goes by observations, but the available actions depend on the state; expected "
        "each state to have all actions or none");
  }
  per_step = per_step || mdp.steps() > 1 || mdp.horizon() == 1;
  if (per_step && !mdp.horizon()) throw InvalidArgument("a table for each step needs a horizon");
  const std::uint32_t count = mdp.observations() > 0 ? mdp.observations() : mdp.states();
  const std::uint32_t steps = per_step ? mdp.horizon().value_or(1) : 1;
  Layout().take(static_cast<double>(steps) * count);
  return {mdp.view(), count, per_step ? count : 0, steps * count};
}

float discount_of(std::optional<double> given, double otherwise) {
  model::check_chance("the agent's discount", given.value_or(otherwise));
  return static_cast<float>(given.value_or(otherwise));
}

template <bool kOnPolicy>
core::LearnerView view_for(const agents::TemporalDifference<kOnPolicy>& agent, const Mdp& mdp,
                           std::uint32_t budget) {
  core::LearnerView view{.sights = sights_of(mdp, agent.per_step)};
  // Learning past the horizon without a discount, Q would grow for ever or tie on loops.
  const bool outlives = view.sights.per_step == 0 && mdp.discount() == 1 && mdp.horizon();
  view.discount = discount_of(
      agent.discount,
      outlives ? std::max(kUsualDiscount, 1 - 1.0 / mdp.horizon().value_or(1)) : mdp.discount());
  model::check_chance("the power", agent.power);
  view.td = {.quads = (mdp.actions() + 3) / 4,
             .on_policy = kOnPolicy,
             .step_size = view_of("the step size", agent.step_size, budget),
             .epsilon = view_of("epsilon", agent.epsilon, budget),
             .power = static_cast<float>(agent.power),
             .initial = checked_number("the initial value", agent.initial)};
  Layout layout;
  layout.take((view.td.power > 0 ? 8.0 : 4.0) * view.td.quads * view.sights.cells);
  view.words = layout.padded();
  return view;
}

/// The most distinct sights that can follow one (cell, action).
std::uint32_t most_successors(const core::ModelView& model) {
  if (model.observations > 0) return model.observations;
  std::uint32_t most = 0;
  for (std::size_t row = 0; row < model.rows(); ++row)
    most = std::max(most, model.outcomes(row).size());
  return std::min(most, model.states);
}

core::LearnerView view_for(const agents::RMax& agent, const Mdp& mdp, std::uint32_t /*budget*/) {
  constexpr double kLargestDiscount = 0.99999;
  constexpr std::uint32_t kMostVisits = 1U << 24;  // Counts are exact in float32.
  core::LearnerView view{.sights = sights_of(mdp, false), .plans = true};
  const std::uint32_t horizon = mdp.horizon().value_or(0);
  const double usual = horizon == 0 && mdp.discount() == 1 ? kUsualDiscount : mdp.discount();
  view.discount = discount_of(agent.discount, usual);
  if (horizon == 0 && agent.discount.value_or(usual) > kLargestDiscount) {
    throw InvalidArgument(
        fmt::format("R-max would plan at discount {}; expected a horizon, or at most {}",
                    agent.discount.value_or(usual), kLargestDiscount));
  }
  model::check_range("the number of visits", agent.visits, 1, kMostVisits);
  core::RMaxView& own = view.rmax;
  own = {.visits = agent.visits,
         .successors = std::min(agent.visits, most_successors(view.sights.model)),
         .horizon = horizon,
         .discount_of_costs = agent.discount || usual == mdp.discount()
                                  ? view.discount
                                  : static_cast<float>(kLargestDiscount),
         .finds_max_reward = !agent.max_reward,
         .max_reward = checked_number("the largest reward", agent.max_reward.value_or(0))};
  Layout layout;
  layout.take(1);
  own.trying = layout.take(view.sights.cells);
  own.plan = layout.take(std::max<double>(horizon, 1) * view.sights.count);
  own.values = layout.take(2.0 * view.sights.count);
  own.rows = layout.take(static_cast<double>(view.sights.cells) * mdp.actions() * own.row_words());
  view.words = layout.padded();
  return view;
}

}  // namespace

core::LearnerView view_of(const OnlineAgent& agent, const Mdp& mdp, std::uint32_t budget) {
  return std::visit([&](const auto& own) { return view_for(own, mdp, budget); }, agent);
}

}  // namespace learning

void check_fits(const OnlineAgent& agent, const Mdp& mdp) {
  static_cast<void>(learning::view_of(agent, mdp, 1));
}

}  // namespace rollcast
