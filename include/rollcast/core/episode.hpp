#pragma once

#include <cstdint>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>

namespace rollcast::core {

/// The episode under way in each lane, and the returns of those before it.
template <class W>
struct Progress {
  W state;
  W age;            ///< Steps taken in this episode.
  W paid;           ///< 0 only if `earned` is.
  Real<W> weight;   ///< discount^age
  Real<W> earned;   ///< The return of this episode so far.
  Real<W> sum;      ///< Of the returns of whole episodes.
  Real<W> squares;  ///< Of the same returns.
  bool any_paid;

  ROLLCAST_INLINE static Progress from(const W& start) {
    const Real<W> zero(0.0);
    return {start, W(0U), W(0U), Real<W>(1.0), zero, zero, zero, false};
  }

  /// Of the environments from number `env` on.
  ROLLCAST_INLINE void resume(const BatchView& batch, std::uint32_t env) {
    load(state, batch.state + env);
    load(age, batch.age + env);
    paid = W(1U);
    any_paid = true;
    load(weight, batch.weight + env);
    load(earned, batch.earned + env);
    load(sum, batch.sum + env);
    load(squares, batch.squares + env);
  }

  ROLLCAST_INLINE void suspend(const BatchView& batch, std::uint32_t env) const {
    store(batch.state + env, state);
    store(batch.age + env, age);
    store(batch.weight + env, weight);
    store(batch.earned + env, earned);
    store(batch.sum + env, sum);
    store(batch.squares + env, squares);
  }

  /// Whether the episode is over after `move`, by termination or at the horizon.
  [[nodiscard]] ROLLCAST_INLINE Mask<W> ends(const Move<W>& move, const W& horizon) const {
    return either(move.terminated, age + W(1U) == horizon);
  }

  /// Takes the step. Lanes that have `ended` begin anew at `start`, and `scored` ones bank their
  /// return. Once a lane ends an episode without scoring, its `earned` means nothing.
  ROLLCAST_INLINE void take(const Move<W>& move, double discount, const Mask<W>& ended,
                            const Mask<W>& scored, const W& start) {
    // Float64 takes SIMD lanes twice the work, so they skip what would change none of them.
    constexpr bool kAlways = LaneTraits<W>::kCount == 1;
    if (kAlways || nonzero(move.reward)) {
      earned = earned + weight * real_from_float_bits(move.reward);
      paid = paid | move.reward;
      any_paid = true;
    }
    if (kAlways || (any_paid && nonzero(select(scored, paid, W(0U))))) {
      const Real<W> banked = select(scored, earned, Real<W>(0.0));
      sum = sum + banked;
      squares = squares + banked * banked;
      earned = earned - banked;
      paid = select(scored, W(0U), paid);
      any_paid = nonzero(paid);
    }
    if (kAlways || discount < 1) weight = select(ended, Real<W>(1.0), weight * Real<W>(discount));
    age = select(ended, W(0U), age + W(1U));
    state = select(ended, start, move.next.state);
  }
};

}  // namespace rollcast::core
