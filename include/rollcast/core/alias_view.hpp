#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>

namespace rollcast::core {

/// The words of an alias slot. It holds both of its choices whole, so a draw reads memory once.
enum SlotWord : std::uint8_t {
  kLastOfFirst,  ///< Random words up to this one take the first choice.
  kLowCodes,     ///< The low 16 bits of the first code, then of the second.
  kFirstPayload,
  kSecondPayload,
  kHighCodes,  ///< Only in wide tables, whose codes pass 16 bits.
};

inline constexpr std::uint32_t kNarrowSlot = 4;
inline constexpr std::uint32_t kWideSlot = 8;  ///< Padded, so that none spans two cache lines.

template <class W>
struct Choice {
  W code;     ///< Means what the table's maker says: a state, an action, or both.
  W payload;  ///< Any word, such as the bits of a reward.
};

/// Rows of discrete distributions, each with a power of two of slots (Walker's alias method).
/// The top bits of a random word pick a slot, and the whole word picks one of its two choices.
struct AliasView {
  const std::uint32_t* slots;
  /// [row][first slot, bits], or null if every row has 2^`bits` slots.
  const std::uint32_t* rows;
  std::uint32_t slot_count;
  std::uint32_t slot_words;
  std::uint32_t bits;
  bool distant;  ///< Draws are likely to miss the host's caches.

  [[nodiscard]] ROLLCAST_INLINE bool plain() const {
    return rows == nullptr && slot_words == kNarrowSlot;
  }

  template <bool kPlain = false, class W>
  [[nodiscard]] ROLLCAST_INLINE W slot_of(const W& row, const W& word) const {
    if (kPlain || rows == nullptr) return (row << bits) + top_bits(word, bits);
    return gather(rows, row, 2) + top_bits(word, gather(rows + 1, row, 2));
  }

  /// `kPlain` promises plain(), and spares the loop its branches.
  template <bool kPlain = false, class W>
  [[nodiscard]] ROLLCAST_INLINE Choice<W> draw(const W& row, const W& word) const {
    const W slot = slot_of<kPlain>(row, word);
    const bool narrow = kPlain || slot_words == kNarrowSlot;
    if (distant) prefetch(slots, slot, slot_words);
    const Quad<W> read =
        narrow ? gather_quad(slots, slot, kNarrowSlot) : gather_quad(slots, slot, kWideSlot);
    const Mask<W> second = read.word[kLastOfFirst] < word;
    const auto half = [&](const W& pair) { return select(second, pair >> 16U, pair & W(0xFFFFU)); };
    W code = half(read.word[kLowCodes]);
    if (!narrow) code = code + (half(gather(slots + kHighCodes, slot, kWideSlot)) << 16U);
    return {code, select(second, read.word[kSecondPayload], read.word[kFirstPayload])};
  }
};

}  // namespace rollcast::core
