#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/random.hpp>

namespace rollcast::core {

/// Sums over environments.
struct Totals {
  std::uint64_t steps = 0;
  std::uint64_t episodes = 0;
  std::uint64_t episode_steps = 0;  ///< The steps of whole episodes.
  std::uint64_t digest = 0;
  double sum = 0;
  double squares = 0;
  double unfinished = 0;  ///< The returns so far of episodes under way.

  ROLLCAST_INLINE Totals operator+(const Totals& other) const {
    return {steps + other.steps,
            episodes + other.episodes,
            episode_steps + other.episode_steps,
            digest + other.digest,
            sum + other.sum,
            squares + other.squares,
            unfinished + other.unfinished};
  }
};

/// Takes `word` into `hash`. For a given `hash`, different words give different results.
ROLLCAST_INLINE std::uint64_t absorb(std::uint64_t hash, std::uint64_t word) {
  const std::uint64_t product = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return product ^ product >> 32;
}

/// Some environments in a row, as lanes.
template <class W>
struct Members {
  W group;       ///< The number of their (repeat, instance) within the batch.
  Quad<W> name;  ///< The words of their Identity.
};

/// Who the environments of a batch are. They are ordered by repeat, instance, then replica.
struct Population {
  std::uint32_t envs;
  std::uint32_t replicas;  ///< Of each instance, in each repeat.
  std::uint32_t instances;
  std::uint32_t first_repeat;
  std::uint64_t first_instance;
  std::uint64_t first_replica;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t instance_of(std::uint32_t env) const {
    return env / replicas % instances;
  }

  [[nodiscard]] ROLLCAST_INLINE Identity identity(std::uint32_t env) const {
    return {.instance = first_instance + instance_of(env),
            .replica = first_replica + env % replicas,
            .repeat = first_repeat + env / replicas / instances};
  }

  template <class W>
  [[nodiscard]] ROLLCAST_INLINE Members<W> members(std::uint32_t env) const {
    using Traits = LaneTraits<W>;
    const Identity first = identity(env);
    const bool alike =
        env % replicas + Traits::kCount <= replicas && first.word(0) <= ~0U - (Traits::kCount - 1);
    if (Traits::kCount == 1 || alike) {
      const W replica = W(first.word(0)) + Traits::generate([](std::uint32_t i) { return i; });
      return {W(env / replicas), {{replica, W(first.word(1)), W(first.word(2)), W(first.word(3))}}};
    }
    Identity each[Traits::kCount];
    for (std::uint32_t i = 0; i < Traits::kCount; ++i) each[i] = identity(env + i);
    const auto word = [&](int w) {
      return Traits::generate([&](std::uint32_t i) { return each[i].word(w); });
    };
    return {Traits::generate([&](std::uint32_t i) { return (env + i) / replicas; }),
            {{word(0), word(1), word(2), word(3)}}};
  }
};

/// The state of a batch between launches, as an array for each field.
struct BatchView : Population {
  std::uint32_t* state;
  std::uint32_t* observation;  ///< Null in a model without any.
  std::uint32_t* age;
  double* weight;
  double* earned;
  double* sum;
  double* squares;
  std::uint64_t* episodes;
  std::uint64_t* steps;

  [[nodiscard]] ROLLCAST_INLINE Totals totals(std::uint32_t env) const {
    const Identity who = identity(env);
    std::uint64_t hash =
        absorb(absorb(1, who.instance) + (std::uint64_t{who.repeat} << 32), who.replica);
    hash = absorb(hash, std::uint64_t{state[env]} << 32 | age[env]);
    if (observation != nullptr) hash = absorb(hash, observation[env]);
    hash = absorb(absorb(hash, episodes[env]), steps[env]);
    hash = absorb(hash, bits_as<std::uint64_t>(earned[env]));
    hash = absorb(hash, bits_as<std::uint64_t>(squares[env]));
    hash = absorb(hash, bits_as<std::uint64_t>(sum[env]));
    return {.steps = steps[env],
            .episodes = episodes[env],
            .episode_steps = steps[env] - age[env],
            .digest = absorb(hash, 0),
            .sum = sum[env],
            .squares = squares[env],
            .unfinished = earned[env]};
  }
};

}  // namespace rollcast::core
