#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/random.hpp>

namespace rollcast::core {

/// The random words of some runs.
template <class W>
struct RunDraws {
  const PhiloxKey& key;
  Stream<W> stream;

  /// The block of `item`, such as an arm, in round or context `number`.
  [[nodiscard]] ROLLCAST_INLINE Quad<W> block(Purpose purpose, const W& number, const W& item,
                                              const W& attempt) const {
    const Quad<W>& origin = stream.origin;
    return philox_apart(
        key, Quad<W>{{origin.word[0] ^ number, origin.word[1] ^ item, origin.word[2] ^ attempt,
                      origin.word[3] ^ W(static_cast<std::uint32_t>(purpose))}});
  }

  /// Calls `take(i, x)` for each i below `count`, with x standard normal or else uniform in (0, 1).
  template <class Take>
  ROLLCAST_INLINE void for_each(Purpose purpose, const W& number, std::uint32_t count, bool normal,
                                const Take& take) const {
    for (std::uint32_t first = 0; first < count; first += 4) {
      const Quad<W> words = block(purpose, number, W(first / 4), W(0U));
      const Quad<W> drawn = normal ? normals_from(words) : uniforms_from(words);
      ROLLCAST_UNROLL
      for (std::uint32_t i = 0; i < 4; ++i) {
        if (first + i < count) take(first + i, float_with_bits(drawn.word[i]));
      }
    }
  }
};

/// One word for each round. A block serves four, and is made only when one of them asks. It waits
/// in the run's memory.
template <class Memory, Purpose kPurpose>
class RoundWords {
 public:
  using W = typename Memory::Word;

  ROLLCAST_INLINE explicit RoundWords(const Memory& memory) : memory_(memory) {}

  /// With `normal`, the word is the bits of a standard normal draw.
  [[nodiscard]] ROLLCAST_INLINE W of(const RunDraws<W>& draws, std::uint32_t round,
                                     bool normal = false) {
    if (round / kStepsPerBlock != held_) {
      held_ = round / kStepsPerBlock;
      Quad<W> words = draws.block(kPurpose, W(held_), W(0U), W(0U));
      if (normal) words = normals_from(words);
      ROLLCAST_UNROLL
      for (std::uint32_t i = 0; i < kStepsPerBlock; ++i) memory_.set_word(i, words.word[i]);
    }
    return memory_.word(round % kStepsPerBlock);
  }

 private:
  Memory memory_;
  std::uint32_t held_ = ~0U;
};

}  // namespace rollcast::core
