#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>

namespace rollcast::core {

/// A rule says how to act in one state. It is an action, or this bit and the number of a mixture.
inline constexpr std::uint32_t kMixtureBit = 1U << 31;

/// The rule that picks uniformly among the available actions.
inline constexpr std::uint32_t kUniformRule = ~0U;

/// Markov policies as a rule for each (table, step, state). A dimension of size 1 is shared: the
/// uniform policy is a single rule.
struct PolicyView {
  std::uint32_t tables;
  std::uint32_t steps;
  std::uint32_t states;

  const std::uint32_t* rules;

  std::uint32_t mixtures;
  const std::uint32_t* mixture_begin;  ///< [mixture + 1], into the two arrays below.
  const std::uint32_t* mixture_action;
  const double* mixture_probability;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t rule(std::uint32_t table, std::uint32_t step,
                                                   std::uint32_t state) const {
    const std::size_t layer = std::size_t{tables > 1 ? table : 0} * steps + (steps > 1 ? step : 0);
    return rules[layer * states + (states > 1 ? state : 0)];
  }

  /// Calls `visit(action, probability)` for each action that `rule` may take in the state whose
  /// rows start at `first_row`, lowest first. A state with no available action has none.
  template <class Visit>
  ROLLCAST_INLINE void for_each_action(std::uint32_t rule, const ModelView& model,
                                       std::size_t first_row, Visit&& visit) const {
    if (!model.has_actions(first_row)) return;
    if (rule < kMixtureBit) {
      visit(rule, 1.0);
    } else if (rule == kUniformRule) {
      std::uint32_t count = 0;
      for (std::uint32_t action = 0; action < model.actions; ++action) {
        count += model.available(first_row + action) ? 1 : 0;
      }
      const double share = 1.0 / count;
      for (std::uint32_t action = 0; action < model.actions; ++action) {
        if (model.available(first_row + action)) visit(action, share);
      }
    } else {
      const std::uint32_t mixture = rule - kMixtureBit;
      for (std::uint32_t i = mixture_begin[mixture]; i < mixture_begin[mixture + 1]; ++i) {
        visit(mixture_action[i], mixture_probability[i]);
      }
    }
  }
};

}  // namespace rollcast::core
