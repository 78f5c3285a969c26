#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/extend/concepts.hpp>

// Gives a user's environment and an Mdp the same face, for the loop that steps both.
namespace rollcast::extend::impl {

using Move = core::Move<std::uint32_t>;
using Position = core::Position<std::uint32_t>;

/// Where an environment's step is taken.
struct Scene {
  const core::Dynamics& dynamics;
  const core::Instance<std::uint32_t>& instance;
  std::uint32_t age;
};

template <class E>
struct World {
  using State = typename E::State;
  E environment;

  ROLLCAST_INLINE State reset(const Scene& /*scene*/, Random& random) const {
    return environment.reset(random);
  }

  /// The move has no action and no next position.
  ROLLCAST_INLINE Move step(const Scene& scene, State& state, std::uint32_t action,
                            Random& random) const {
    Feedback feedback = environment.step(state, action, random);
    if constexpr (HasFinalReward<E>) {
      if (feedback.terminated || scene.age + 1 == scene.instance.horizon)
        feedback.reward += environment.final_reward(static_cast<const State&>(state));
    }
    return {.reward = core::bits_of(static_cast<float>(feedback.reward)),
            .terminated = feedback.terminated};
  }

  [[nodiscard]] ROLLCAST_INLINE std::int64_t cell(const State& state) const {
    if constexpr (HasCells<E>) {
      return static_cast<std::int64_t>(environment.cell(state));
    } else {
      return 0;
    }
  }

  [[nodiscard]] ROLLCAST_INLINE static std::uint32_t recorded_observation(const State& /*state*/) {
    return 0;
  }

  [[nodiscard]] ROLLCAST_INLINE decltype(auto) observe(const Scene& /*scene*/,
                                                       const State& state) const {
    if constexpr (HasObserve<E>) {
      return environment.observe(state);
    } else {
      return state;
    }
  }
};

template <>
struct World<Mdp> {
  using State = Position;

  ROLLCAST_INLINE static State reset(const Scene& scene, Random& random) {
    return scene.dynamics.start<false>(scene.instance, random.word());
  }

  /// The move's action is 1 if `action` is unavailable.
  ROLLCAST_INLINE static Move step(const Scene& scene, State& state, std::uint32_t action,
                                   Random& random) {
    const core::Dynamics& dynamics = scene.dynamics;
    Move move =
        dynamics.draw<false>(scene.instance.first_row, state.state * dynamics.actions + action,
                             scene.age, random.word());
    // An instance draws as much among noisy ones as it does alone.
    if (move.deviation != 0) {
      move.add_noise(core::bits_of(random.normal()));
    }
    state = move.next;
    return move;
  }

  [[nodiscard]] ROLLCAST_INLINE static std::int64_t cell(const State& state) { return state.state; }

  [[nodiscard]] ROLLCAST_INLINE static std::uint32_t recorded_observation(const State& state) {
    return state.observation;
  }

  [[nodiscard]] ROLLCAST_INLINE static std::uint32_t observe(const Scene& scene,
                                                             const State& state) {
    return scene.dynamics.observed ? state.observation : state.state;
  }
};

}  // namespace rollcast::extend::impl
