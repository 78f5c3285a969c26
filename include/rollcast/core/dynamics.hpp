#pragma once

#include <cstdint>

#include <rollcast/core/alias_row.hpp>
#include <rollcast/core/alias_view.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/policy_view.hpp>

namespace rollcast::core {

/// Packs (terminal, action, next state), from the top down, into the code of an alias choice.
struct OutcomeCode {
  std::uint32_t state_bits;
  std::uint32_t state_mask;
  std::uint32_t terminal_bit;

  ROLLCAST_INLINE static OutcomeCode for_sizes(std::uint32_t states, std::uint32_t actions) {
    const std::uint32_t bits = bits_for(states);
    return {bits, (1U << bits) - 1, 1U << (bits + bits_for(actions))};
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t count() const { return 2 * terminal_bit; }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t pack(bool terminal, std::uint32_t action,
                                                   std::uint32_t next_state) const {
    return (terminal ? terminal_bit : 0) | action << state_bits | next_state;
  }
};

/// What the environments of one instance share.
template <class W>
struct Instance {
  W first_row;   ///< In Dynamics::outcomes.
  W first_rule;  ///< In Dynamics::rules.
  W start;       ///< The start state, or a row of Dynamics::starts if that table exists.
  W horizon;     ///< 0 stands for 2^32.
};

template <class W>
struct Move {
  W action;
  W next_state;
  W reward;  ///< The bits of a float32.
  Mask<W> terminated;
};

/// A model and a policy, packed for sampling.
///
/// A policy that does not depend on the step is folded into the model: a row of `outcomes` is then
/// a state, and one draw gives the action with its outcome. Otherwise `rules` gives the action,
/// and a row is a (state, action).
struct Dynamics {
  AliasView outcomes;
  OutcomeCode code;
  std::uint32_t rows_per_step;  ///< 0 unless the model depends on the step.
  std::uint32_t states;
  std::uint32_t actions;
  double discount;

  const std::uint32_t* instances;  ///< [instance], the four words of an Instance.
  AliasView starts;                ///< Empty if every instance has one start state.
  const std::uint32_t* rules;      ///< [table][step][state]; null if the policy is folded.
  AliasView mixtures;              ///< Empty if every rule is an action.

  [[nodiscard]] ROLLCAST_INLINE bool draws_starts() const { return starts.slots != nullptr; }
  [[nodiscard]] ROLLCAST_INLINE bool draws_actions() const { return mixtures.slots != nullptr; }

  /// The common case, which takes one draw and one read a step. `kPlain` below promises it.
  [[nodiscard]] ROLLCAST_INLINE bool plain() const {
    return outcomes.plain() && rows_per_step == 0 && rules == nullptr && !draws_starts();
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE Instance<W> instance(const W& index) const {
    const Quad<W> read = gather_quad(instances, index, 4);
    return {read.word[0], read.word[1], read.word[2], read.word[3]};
  }

  template <bool kPlain, class W>
  [[nodiscard]] ROLLCAST_INLINE W start(const Instance<W>& instance, const W& word) const {
    return kPlain || !draws_starts() ? instance.start : starts.draw(instance.start, word).code;
  }

  /// One step from `state`, which an episode has reached after `age` steps.
  template <bool kPlain, class W>
  [[nodiscard]] ROLLCAST_INLINE Move<W> move(const Instance<W>& instance, const W& state,
                                             const W& age, const W& action_word,
                                             const W& outcome_word) const {
    W row = state;
    W action(0U);
    if (!kPlain && rules != nullptr) {
      action = act(gather(rules, instance.first_rule + age * W(states) + state), action_word);
      row = state * W(actions) + action;
    }
    if (!kPlain && rows_per_step > 0) row = row + age * W(rows_per_step);
    const Choice<W> drawn = outcomes.draw<kPlain>(instance.first_row + row, outcome_word);
    const W last_open_code(code.terminal_bit - 1);
    return {.action = action + ((drawn.code & last_open_code) >> code.state_bits),
            .next_state = drawn.code & W(code.state_mask),
            .reward = drawn.reward,
            .terminated = last_open_code < drawn.code};
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE W act(const W& rule, const W& word) const {
    const Mask<W> mixed = W(kMixtureBit - 1) < rule;
    if (!draws_actions() || !any(mixed)) return rule;
    const W mixture = select(mixed, rule - W(kMixtureBit), W(0U));
    return select(mixed, mixtures.draw(mixture, word).code, rule);
  }
};

}  // namespace rollcast::core
