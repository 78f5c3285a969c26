#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/philox.hpp>

namespace rollcast::core {

/// Instances and replicas are numbered below this.
inline constexpr std::uint64_t kMaxIdentity = std::uint64_t{1} << 48;

/// A block of four words serves four consecutive steps.
inline constexpr std::uint32_t kStepsPerBlock = 4;

/// What a draw decides. Each purpose has words of its own.
enum class Purpose : std::uint8_t {
  kOutcome,
  kAction,
  kReset,
  kFirstState,
  kNoise,
  kRetry,
  kGenerate,
  kQuery,
  kLabel,
  kCoin,
  kFeatures,
  kPosterior
};

/// Who an environment is, whatever its place in a batch.
struct Identity {
  std::uint64_t instance;
  std::uint64_t replica;
  std::uint32_t repeat = 0;  ///< Of an experiment that is run many times over.

  /// Word `i` of the counter that names this environment.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t word(int i) const {
    if (i == 0) return static_cast<std::uint32_t>(replica);
    if (i == 1) return static_cast<std::uint32_t>(instance);
    if (i == 2) return static_cast<std::uint32_t>(replica >> 32 | instance >> 32 << 16);
    return repeat;
  }

  [[nodiscard]] ROLLCAST_INLINE Quad<std::uint32_t> words() const {
    return {{word(0), word(1), word(2), word(3)}};
  }
};

/// The random words of an environment, addressed by round, step and purpose.
///
/// An identity and an address do not fit one 128-bit counter together. So the identity is
/// encrypted into an origin, and the address is laid over that.
template <class W>
struct Stream {
  Quad<W> origin;

  /// `name` holds the words of each lane's Identity.
  ROLLCAST_INLINE static Stream open(const PhiloxKey& key, std::uint32_t round,
                                     const Quad<W>& name) {
    Quad<W> origin = philox_apart(key, name);
    origin.word[2] = origin.word[2] ^ W(round);
    return {origin};
  }

  [[nodiscard]] ROLLCAST_INLINE Quad<W> block(const PhiloxKey& key, std::uint64_t number,
                                              Purpose purpose) const {
    return philox(
        key, Quad<W>{{origin.word[0] ^ W(static_cast<std::uint32_t>(number)),
                      origin.word[1] ^ W(static_cast<std::uint32_t>(number >> 32)), origin.word[2],
                      origin.word[3] ^ W(static_cast<std::uint32_t>(purpose))}});
  }

  /// The same for lanes that are each at a block of their own, below 2^32.
  [[nodiscard]] ROLLCAST_INLINE Quad<W> blocks(const PhiloxKey& key, const W& number,
                                               Purpose purpose) const {
    return Stream{{{origin.word[0] ^ number, origin.word[1], origin.word[2], origin.word[3]}}}
        .block(key, 0, purpose);
  }
};

}  // namespace rollcast::core
