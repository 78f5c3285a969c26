#pragma once

#include <cstdint>

#include <rollcast/core/auto_reset.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/random.hpp>
#include <rollcast/detail/stepper_view.hpp>

namespace rollcast::detail {

/// One step of every environment. It draws the words that a fused rollout does at the same step.
struct StepLaunch {
  StepperView batch;
  const std::uint32_t* actions;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t size() const { return batch.who.envs; }
  [[nodiscard]] ROLLCAST_INLINE bool plain() const { return batch.dynamics.plain(); }

  /// Steps the lanes from environment `env` on. Returns whether any of them is frozen.
  /// `kPlain` promises plain().
  template <class W, bool kPlain = false>
  [[nodiscard]] ROLLCAST_INLINE bool run(std::uint32_t env) const {
    const std::uint64_t clock = batch.clock[env]++;
    if (clock % core::kStepsPerBlock == 0) {
      batch.keep(batch.words, env,
                 batch.block<W>(env, clock / core::kStepsPerBlock, core::Purpose::kOutcome));
    }
    // SIMD lanes have too few registers for all that an idle one needs, so they first hope for
    // none.
    if constexpr (core::LaneTraits<W>::kCount > 1) {
      if (batch.auto_reset == core::AutoReset::kSameStep &&
          step<W, kPlain, true>(env, clock) == Result::kStepped)
        return false;
    }
    return step<W, kPlain, false>(env, clock) == Result::kFrozen;
  }

 private:
  static constexpr std::uint32_t kNotANumber = 0x7FC00000;

  enum class Result : std::uint8_t { kStepped, kFrozen, kGaveUp };

  /// If it is `kHopeful`, resets are in the same step, and it writes nothing unless all lanes move.
  /// None is frozen beforehand, since the host reports a refusal at once.
  template <class W, bool kPlain, bool kHopeful>
  [[nodiscard]] ROLLCAST_INLINE Result step(std::uint32_t env, std::uint64_t clock) const {
    using core::any;
    using core::either;
    using core::nonzero;
    using core::read;
    using core::select;
    using core::store;
    using core::store_as;
    using core::unless;
    using Mask = core::Mask<W>;
    using Purpose = core::Purpose;
    const core::Dynamics& dynamics = batch.dynamics;
    const W zero(0U);
    const bool observed = !kPlain && dynamics.observed;

    const core::Instance<W> instance = instance_of<W>(env);
    const core::Position<W> now{read<W>(batch.state + env),
                                observed ? read<W>(batch.observation + env) : zero};
    const W age = read<W>(batch.age + env);
    const W action = read<W>(actions + env);
    const Mask was_over = age == W(core::kEndedAge);
    const Mask out_of_range = W(dynamics.actions - 1) < action;
    if (kHopeful && any(out_of_range)) return Result::kGaveUp;

    // Every lane draws from a row that exists. Those that may not move discard the draw below.
    const W row =
        now.state * W(dynamics.actions) + (kHopeful ? action : select(out_of_range, zero, action));
    core::Move<W> move = dynamics.draw<kPlain>(
        instance.first_row, row, select(was_over, zero, age),
        read<W>(batch.words +
                batch.word_at(static_cast<std::uint32_t>(clock % core::kStepsPerBlock), env)));
    // The drawn action is 1 where the caller's is unavailable.
    if (kHopeful && nonzero(move.action)) return Result::kGaveUp;
    if (!kPlain && dynamics.noisy) {
      const core::Quad<W> words =
          batch.block<W>(env, clock / core::kStepsPerBlock, Purpose::kNoise);
      move.add_noise(core::normals_from(words)[clock % core::kStepsPerBlock]);
    }
    const W older = age + W(1U);
    Mask ended = either(move.terminated, older == instance.horizon);

    const Mask was_frozen = zero < read<W>(batch.frozen + env);
    const Mask idle =
        either(either(zero < move.action, was_frozen), either(out_of_range, was_over));
    W next_age = kHopeful ? older : select(ended, W(core::kEndedAge), older);
    Mask frozen = W(1U) == zero;
    Mask restarts = kHopeful || batch.auto_reset == core::AutoReset::kSameStep ? ended : frozen;
    const bool any_idle = !kHopeful && any(idle);
    if (any_idle) {
      const Mask waited = batch.auto_reset == core::AutoReset::kNextStep ? was_over : frozen;
      frozen = either(was_frozen, unless(idle, waited));
      restarts = either(unless(restarts, idle), unless(waited, frozen));
      ended = unless(ended, idle);
      next_age = select(idle, age, next_age);
      move.terminated = unless(move.terminated, idle);
      move.next = select_position(idle, now, move.next);
      move.reward = select(frozen, W(kNotANumber), select(idle, zero, move.reward));
      if (any(frozen)) {
        store(batch.frozen + env, select(frozen, W(1U), zero));
        store(batch.refused_action + env,
              select(was_frozen, read<W>(batch.refused_action + env), action));
      }
    }

    core::Position<W> start{instance.start, zero};
    if (!kPlain && dynamics.draws_starts() && any(restarts)) {
      start = dynamics.start<false>(instance, word<W>(env, clock, Purpose::kReset));
    }
    const core::Position<W> next = select_position(restarts, start, move.next);
    if (any_idle) move.next = select_position(idle, next, move.next);

    store(batch.state + env, next.state);
    if (observed) store(batch.observation + env, next.observation);
    store(batch.age + env, select(restarts, zero, next_age));
    batch.last.write(env, move);
    store_as(batch.truncated + env, select(unless(ended, move.terminated), W(1U), zero));
    return any_idle && any(frozen) ? Result::kFrozen : Result::kStepped;
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE core::Instance<W> instance_of(std::uint32_t env) const {
    if (batch.who.replicas < batch.who.envs) {
      return batch.dynamics.instance(core::read<W>(batch.instance + env));
    }
    const core::Instance<std::uint32_t> only = batch.dynamics.instance(0U);
    return {W(only.first_row), W(only.first_rule), W(only.start), W(only.horizon)};
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE W word(std::uint32_t env, std::uint64_t clock,
                                       core::Purpose purpose) const {
    return batch.block<W>(env, clock / core::kStepsPerBlock, purpose)[clock % core::kStepsPerBlock];
  }

  template <class W>
  ROLLCAST_INLINE static core::Position<W> select_position(const core::Mask<W>& which,
                                                           const core::Position<W>& yes,
                                                           const core::Position<W>& no) {
    using core::select;
    return {select(which, yes.state, no.state), select(which, yes.observation, no.observation)};
  }
};

}  // namespace rollcast::detail
