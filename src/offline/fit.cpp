#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>
#include <rollcast/offline.hpp>
#include <rollcast/solve.hpp>

#include "offline/sample.hpp"
#include "offline/tallies.hpp"

namespace rollcast {
namespace {

using offline::Tallies;

class Fitter {
 public:
  explicit Fitter(const Log& log)
      : tables_(log.tables),
        episodes_(offline::episodes_of(log)),
        tallies_(episodes_),
        logged_(tables_.states()) {
    if (tables_.steps() > 1) {
      throw InvalidArgument(
          "the model has a table for each step; expected one table, as a fitted model has");
    }
    offline::require_room_for_values(tables_, episodes_, tables_.states(), 1);
    for (const std::uint32_t state : tallies_.states()) logged_[state] = true;
    std::erase_if(episodes_, [&](const offline::Episode& episode) {
      return !logged_[episode.steps.front().state];
    });
    if (episodes_.empty())
      throw InvalidArgument(
          "no first step of an episode has a next state or ends it; expected some");
  }

  /// Each row loses a share to an outcome that pays `worst` and ends.
  [[nodiscard]] Mdp model(double caution, double worst) const {
    MdpBuilder builder(tables_.states(), tables_.actions());
    builder.name_states(tables_.state_names()).name_actions(tables_.action_names());
    tallies_.for_each_row(Tallies::kNoFold, [&](const Tallies::Row& row) {
      const double lost = caution / (caution + std::sqrt(row.visits));
      builder.add(row.state, row.action, {lost, row.state, worst, true});
      for (Outcome outcome : row.outcomes) {
        outcome.probability *= 1 - lost;
        if (!outcome.terminal && !logged_[outcome.next_state]) {
          outcome.terminal = true;
          outcome.reward += tables_.discount() * std::min(worst, 0.0);
        }
        builder.add(row.state, row.action, outcome);
      }
    });
    for (const offline::Episode& episode : episodes_) {
      builder.add_start(episode.steps.front().state, 1 / static_cast<double>(episodes_.size()));
    }
    return builder.build().with_horizon(tables_.horizon()).with_discount(tables_.discount());
  }

  /// The least that a logged action is worth in the fitted model, or that an episode has ended
  /// with.
  [[nodiscard]] double worst_case(const Context& context, Mdp fitted) const {
    // A loop that the log happens to close may pay without bound.
    if (!fitted.horizon() && fitted.discount() == 1)
      fitted = fitted.with_horizon(offline::longest(episodes_));
    const Solution best = solve(context, fitted);
    double worst = std::numeric_limits<double>::infinity();
    for (std::uint32_t state = 0; state < fitted.states(); ++state) {
      if (!logged_[state]) continue;
      for (const std::uint32_t step : {0U, best.steps - 1}) {
        for (const double q : action_values(fitted, best, state, {step}))
          worst = std::isinf(q) ? worst : std::min(worst, q);
      }
    }
    for (const offline::Episode& episode : episodes_) {
      if (episode.terminated) worst = std::min(worst, episode.steps.back().reward);
    }
    return worst;
  }

  [[nodiscard]] Policy for_tables(const Policy& fitted) const {
    std::vector<std::uint32_t> actions = fitted.rules().rules;
    for (std::size_t i = 0; i < actions.size(); ++i) {
      if (!logged_[i % logged_.size()]) actions[i] = Policy::kAnyAction;
    }
    return Policy::deterministic(tables_, std::move(actions), fitted.shape());
  }

 private:
  Mdp tables_;
  std::vector<offline::Episode> episodes_;
  Tallies tallies_;
  std::vector<bool> logged_;  ///< [state]
};

}  // namespace

Fit fit(const Context& context, const Log& log, const FitOptions& options) {
  constexpr double kMostCaution = 1e6;
  const bool valid = options.caution >= 0 && options.caution <= kMostCaution;  // False for NaN.
  if (!valid)
    throw InvalidArgument(fmt::format("the caution is {}; expected 0 to 1e6", options.caution));
  const Fitter fitter(log);
  const Mdp fitted = fitter.model(0, 0);
  const double worst = options.caution > 0 ? fitter.worst_case(context, fitted) : 0;
  const Solution cautious = solve(context, fitter.model(options.caution, worst));
  Fit made{fitted, fitter.for_tables(cautious.policy), 0, cautious.value};
  try {
    made.value = evaluate(context, fitted, made.policy).value;
  } catch (const EndlessEpisode&) {
    made.value = std::numeric_limits<double>::quiet_NaN();
  }
  return made;
}

}  // namespace rollcast
