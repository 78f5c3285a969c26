#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/policy_view.hpp>

namespace rollcast::core {

/// How far below a best value of at most 1 the value of an action may be and still tie with it.
inline constexpr double kTie = 1e-9;

[[nodiscard]] ROLLCAST_INLINE double tie_width(double best) { return kTie * scale_of(best); }

/// Looks one step ahead, in one instance at one step.
struct Lookahead {
  ModelView model;
  std::uint32_t instance;
  std::uint32_t step;
  double discount;
  const double* next_values;  ///< [state], or null if nothing follows this step.
  bool counts_steps = false;  ///< Every step pays 1, in place of the model's reward.

  [[nodiscard]] ROLLCAST_INLINE std::size_t first_row(std::uint32_t state) const {
    return model.first_row(instance, step, state);
  }

  /// Q of an available row.
  [[nodiscard]] ROLLCAST_INLINE double action_value(std::size_t row) const {
    const double reward = counts_steps ? 1 : model.mean_reward[row];
    if (next_values == nullptr) return reward;
    const Range outcomes = model.outcomes(row);
    double expected = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      if (!model.terminal(i)) expected += model.probability[i] * next_values[model.entry[i]];
    }
    return reward + discount * expected;
  }

  /// How far action_value may be off, if each next value is off by up to `next_errors`.
  [[nodiscard]] ROLLCAST_INLINE double action_error(std::size_t row,
                                                    const double* next_errors) const {
    const Range outcomes = model.outcomes(row);
    double size = 0;
    double inherited = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      size += model.probability[i] * (counts_steps ? 1 : magnitude_of(model.reward[i]));
      if (next_values == nullptr || model.terminal(i)) continue;
      const double weight = discount * model.probability[i];
      size += weight * magnitude_of(next_values[model.entry[i]]);
      inherited += weight * next_errors[model.entry[i]];
    }
    return inherited + kRoundoff * (outcomes.size() + 4) * (size + inherited);
  }
};

/// A state's new value, and what decides how much rounding is in it.
struct Backup {
  double value = 0;
  double size = 0;  ///< The mean |Q| of the actions that make up the value.
  std::uint32_t mixed_actions = 0;
  std::uint32_t action = 0;
};

/// Backs up the best action. A state with no action is worth 0.
struct BestAction {
  static constexpr bool kChooses = true;

  /// The action is the lowest of the very best.
  ROLLCAST_INLINE Backup operator()(const Lookahead& ahead, std::uint32_t state) const {
    double runner_up = 0;
    return contest(ahead, state, runner_up);
  }

  /// The action is the lowest that ties. That is the label, but iterating on it need not converge.
  [[nodiscard]] ROLLCAST_INLINE Backup labelled(const Lookahead& ahead, std::uint32_t state) const {
    double runner_up = 0;
    Backup backup = contest(ahead, state, runner_up);
    const double tied = backup.value - tie_width(backup.value);
    if (runner_up < tied) return backup;
    const std::size_t first = ahead.first_row(state);
    for (std::uint32_t action = 0; action < backup.action; ++action) {
      if (ahead.model.available(first + action) && ahead.action_value(first + action) >= tied) {
        backup.action = action;
        break;
      }
    }
    return backup;
  }

  /// The value of keeping to the actions that an earlier backup `chose`.
  [[nodiscard]] ROLLCAST_INLINE double follow(const Lookahead& ahead, std::uint32_t state,
                                              const std::uint32_t* chose) const {
    const std::size_t row = ahead.first_row(state) + chose[state];
    return ahead.model.available(row) ? ahead.action_value(row) : 0;
  }

  /// How far `backup` may be off. An action that cannot be the best adds nothing.
  [[nodiscard]] ROLLCAST_INLINE double error(const Lookahead& ahead, std::uint32_t state,
                                             const Backup& backup,
                                             const double* next_errors) const {
    const std::size_t first = ahead.first_row(state);
    double most = 0;
    for (std::size_t row = first; row < first + ahead.model.actions; ++row) {
      if (!ahead.model.available(row)) continue;
      const double lead = ahead.action_value(row) - backup.value;
      most = greater_of(most, lead + ahead.action_error(row, next_errors));
    }
    return most;
  }

 private:
  /// `runner_up` gets the most that a lower action is worth.
  ROLLCAST_INLINE static Backup contest(const Lookahead& ahead, std::uint32_t state,
                                        double& runner_up) {
    const std::size_t first = ahead.first_row(state);
    double best = -kUnbounded;
    runner_up = -kUnbounded;
    std::uint32_t chosen = 0;
    for (std::uint32_t action = 0; action < ahead.model.actions; ++action) {
      if (!ahead.model.available(first + action)) continue;
      const double value = ahead.action_value(first + action);
      // Written without a branch, which would be taken at random.
      chosen += (action - chosen) * static_cast<std::uint32_t>(value > best);
      runner_up = value > best ? best : runner_up;
      best = greater_of(value, best);
    }
    if (!ahead.model.has_actions(first)) best = 0;
    return {best, magnitude_of(best), 0, chosen};
  }
};

/// Backs up what a policy does. Its methods are those of BestAction.
struct PolicyAction {
  static constexpr bool kChooses = false;

  PolicyView policy;

  ROLLCAST_INLINE Backup operator()(const Lookahead& ahead, std::uint32_t state) const {
    const std::size_t first = ahead.first_row(state);
    Backup backup;
    policy.for_each_action(policy.rule(ahead.instance, ahead.step, state), ahead.model, first,
                           [&](std::uint32_t action, double probability) {
                             const double share = probability * ahead.action_value(first + action);
                             backup.value += share;
                             backup.size += magnitude_of(share);
                             ++backup.mixed_actions;
                           });
    return backup;
  }

  [[nodiscard]] ROLLCAST_INLINE double follow(const Lookahead& ahead, std::uint32_t state,
                                              const std::uint32_t* /*chose*/) const {
    return (*this)(ahead, state).value;
  }

  [[nodiscard]] ROLLCAST_INLINE double error(const Lookahead& ahead, std::uint32_t state,
                                             const Backup& backup,
                                             const double* next_errors) const {
    const std::size_t first = ahead.first_row(state);
    double sum = 0;
    policy.for_each_action(policy.rule(ahead.instance, ahead.step, state), ahead.model, first,
                           [&](std::uint32_t action, double probability) {
                             sum += probability * ahead.action_error(first + action, next_errors);
                           });
    return sum + kRoundoff * (backup.mixed_actions + 1) * (backup.size + sum);
  }
};

}  // namespace rollcast::core
