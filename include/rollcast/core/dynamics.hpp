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
  W horizon;     ///< 2^32 - 1 if there is none.
};

template <class W>
struct Position {
  W state;
  W observation;  ///< 0 in a model without any.
};

template <class W>
struct Move {
  W action;
  Position<W> next;
  W reward;     ///< The bits of a float32.
  W deviation;  ///< The same, of the noise that is still to be added to it.
  Mask<W> terminated;

  /// `normal` is the bits of a standard normal draw.
  ROLLCAST_INLINE void add_noise(const W& normal) {
    reward =
        bits_of(float_with_bits(reward) + float_with_bits(deviation) * float_with_bits(normal));
  }
};

/// The action that `rule` takes. `mixtures` is empty if every rule is an action.
template <class W>
[[nodiscard]] ROLLCAST_INLINE W act_on(const W& rule, const AliasView& mixtures, const W& word) {
  const Mask<W> mixed = W(kMixtureBit - 1) < rule;
  if (mixtures.slots == nullptr || !any(mixed)) return rule;
  const W mixture = select(mixed, rule - W(kMixtureBit), W(0U));
  return select(mixed, mixtures.draw(mixture, word).code, rule);
}

/// A model, and perhaps a policy, packed for sampling.
///
/// A policy that depends on the state alone is folded into the model: a row of `outcomes` is then a
/// state, and one draw gives the action with its outcome. Otherwise a row is a (state, action), and
/// `rules` or the caller gives the action.
struct Dynamics {
  AliasView outcomes;
  OutcomeCode code;
  std::uint32_t rows_per_step;  ///< 0 unless the model depends on the step.
  std::uint32_t states;
  std::uint32_t actions;
  double discount;

  const std::uint32_t* instances;  ///< [repeat][instance], the four words of an Instance.
  AliasView starts;  ///< Empty if every instance has one start state, and no observation.

  /// [outcome][reward, deviation, observation, unused], if the model is `noisy` or `observed`. The
  /// payload in `outcomes` is then the number of an outcome, and otherwise its reward.
  const std::uint32_t* details;
  bool noisy;
  bool observed;

  const std::uint32_t* rules;    ///< [table][step][state], or null.
  std::uint32_t rules_per_step;  ///< 0 unless the policy depends on the step.
  bool rules_observe;            ///< They go by the observation in place of the state.
  AliasView mixtures;            ///< Empty if every rule is an action.

  [[nodiscard]] ROLLCAST_INLINE bool draws_starts() const { return starts.slots != nullptr; }
  [[nodiscard]] ROLLCAST_INLINE bool draws_actions() const { return mixtures.slots != nullptr; }

  /// The common case, which takes one draw and one read a step. `kPlain` below promises it.
  [[nodiscard]] ROLLCAST_INLINE bool plain() const {
    return outcomes.plain() && rows_per_step == 0 && rules == nullptr && !draws_starts() &&
           details == nullptr;
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE Instance<W> instance(const W& index) const {
    const Quad<W> read = gather_quad(instances, index, 4);
    return {read.word[0], read.word[1], read.word[2], read.word[3]};
  }

  template <bool kPlain, class W>
  [[nodiscard]] ROLLCAST_INLINE Position<W> start(const Instance<W>& instance,
                                                  const W& word) const {
    if (kPlain || !draws_starts()) return {instance.start, W(0U)};
    const Choice<W> drawn = starts.draw(instance.start, word);
    return {drawn.code, drawn.payload};
  }

  /// The policy's rule for a state or an observation, if it is not folded.
  template <class W>
  [[nodiscard]] ROLLCAST_INLINE W rule(const Instance<W>& instance, const W& seen,
                                       const W& age) const {
    return gather(rules, instance.first_rule + age * W(rules_per_step) + seen);
  }

  /// One step of the policy, `age` steps into an episode. Unless the policy is folded,
  /// `overrule(action)` has the last word.
  template <bool kPlain, class W, class Overrule>
  [[nodiscard]] ROLLCAST_INLINE Move<W> move(const Instance<W>& instance, const W& state,
                                             const W& observation, const W& age,
                                             const W& action_word, const W& outcome_word,
                                             const Overrule& overrule) const {
    W row = state;
    W action(0U);
    if (!kPlain && rules != nullptr) {
      const W chosen = rule(instance, rules_observe ? W(observation) : W(state), age);
      action = overrule(act_on(chosen, mixtures, action_word));
      row = state * W(actions) + action;
    }
    Move<W> drawn = draw<kPlain>(instance.first_row, row, age, outcome_word);
    drawn.action = drawn.action + action;
    return drawn;
  }

  /// Asks ahead for what `move` will read, if the policy is folded.
  template <class W>
  ROLLCAST_INLINE void foresee(const Instance<W>& instance, const W& state, const W& age,
                               const W& outcome_word) const {
    const W row = instance.first_row + age * W(rows_per_step) + state;
    prefetch(outcomes.slots, outcomes.slot_of(row, outcome_word), outcomes.slot_words);
  }

  /// An outcome of `row`, in the instance whose rows start at `first_row`.
  template <bool kPlain, class W>
  [[nodiscard]] ROLLCAST_INLINE Move<W> draw(const W& first_row, W row, const W& age,
                                             const W& word) const {
    if (!kPlain && rows_per_step > 0) row = row + age * W(rows_per_step);
    const Choice<W> drawn = outcomes.draw<kPlain>(first_row + row, word);
    const W last_open_code(code.terminal_bit - 1);
    Move<W> made{.action = (drawn.code & last_open_code) >> code.state_bits,
                 .next = {drawn.code & W(code.state_mask), W(0U)},
                 .reward = drawn.payload,
                 .deviation = W(0U),
                 .terminated = last_open_code < drawn.code};
    if (!kPlain && details != nullptr) {
      const Quad<W> read = gather_quad(details, drawn.payload, 4);
      made.reward = read.word[0];
      made.deviation = read.word[1];
      made.next.observation = read.word[2];
    }
    return made;
  }
};

}  // namespace rollcast::core
