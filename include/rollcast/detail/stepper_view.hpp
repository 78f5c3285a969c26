#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/auto_reset.hpp>
#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/random.hpp>
#include <rollcast/detail/outcomes_view.hpp>

namespace rollcast::detail {

/// A batch that takes the caller's actions, as an array for each field.
struct StepperView {
  core::Dynamics dynamics;
  core::Population who;
  core::PhiloxKey key;
  core::AutoReset auto_reset;

  std::uint32_t* state;
  std::uint32_t* observation;  ///< Null in a model without any.
  std::uint32_t* age;
  /// The steps so far. It is kept here so that a captured launch can be replayed, and once for each
  /// group of lanes, at its first, so that no group waits for another.
  std::uint64_t* clock;
  std::uint64_t* resets;

  std::uint32_t* frozen;  ///< 1 from when an action is refused until that is reported.
  std::uint32_t* refused_action;
  std::uint32_t* alarm;  ///< One word, which a GPU sets once any environment is frozen.

  // What a step would otherwise work out again.
  std::uint32_t* instance;
  std::uint32_t* origin;  ///< [word][environment], of its Stream.
  std::uint32_t* words;   ///< [word][environment], the block that decides these steps' outcomes.

  OutcomesView last;
  std::uint8_t* truncated;

  /// Keeps the rows of `origin` and `words` from sharing cache sets when `envs` is a power of two.
  [[nodiscard]] ROLLCAST_INLINE std::size_t word_at(std::uint32_t i, std::uint32_t env) const {
    return i * ((std::size_t{who.envs} / 64 + 2) * 64) + env;
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE core::Quad<W> block(std::uint32_t env, std::uint64_t number,
                                                    core::Purpose purpose) const {
    using core::load;
    core::Stream<W> stream;
    ROLLCAST_UNROLL
    for (std::uint32_t i = 0; i < 4; ++i) load(stream.origin.word[i], origin + word_at(i, env));
    return stream.block(key, number, purpose);
  }

  template <class W>
  ROLLCAST_INLINE void keep(std::uint32_t* to, std::uint32_t env, const core::Quad<W>& quad) const {
    using core::store;
    ROLLCAST_UNROLL
    for (std::uint32_t i = 0; i < 4; ++i) store(to + word_at(i, env), quad.word[i]);
  }

  /// Shows `env` as having just arrived where it stands.
  ROLLCAST_INLINE void forget_last_step(std::uint32_t env) const {
    const std::uint32_t seen = observation != nullptr ? observation[env] : 0;
    last.write(env, core::Move<std::uint32_t>{.next = {state[env], seen}});
    truncated[env] = 0;
  }
};

}  // namespace rollcast::detail
