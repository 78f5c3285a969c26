#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/alias_view.hpp>
#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// The fewest bits that tell `count` things apart.
ROLLCAST_INLINE std::uint32_t bits_for(std::uint32_t count) {
  std::uint32_t bits = 0;
  while ((std::uint64_t{1} << bits) < count) ++bits;
  return bits;
}

/// Writes one row of an alias table in place, in linear time and with no other memory.
///
/// Probabilities become integer weights that sum to 2^31, and all else is exact. So each is
/// resolved to 2^-31, and a choice of weight 0 is never drawn.
class AliasRowWriter {
 public:
  ROLLCAST_INLINE AliasRowWriter(std::uint32_t* slots, std::uint32_t slot_words)
      : slots_(slots), slot_words_(slot_words) {}

  /// The probabilities of a row sum to 1, up to rounding.
  ROLLCAST_INLINE void add(double probability, std::uint32_t code, std::uint32_t payload = 0) {
    cumulative_ += probability;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and far below 2^52.
    const auto edge = static_cast<std::uint32_t>(cumulative_ * kTotal + 0.5);
    const std::uint32_t amount = (edge < kTotal ? edge : kTotal) - assigned_;
    assigned_ += amount;
    append(amount, code, payload);
  }

  /// Fills 2^`bits` slots. More slots than the row needs change the layout, never a draw.
  ROLLCAST_INLINE void finish(std::uint32_t bits) {
    if (count_ == 0) add(1, 0);
    weight(count_ - 1) += kTotal - assigned_;
    const std::uint32_t own_bits = bits_for(count_);
    while (count_ < 1U << own_bits) append(0, 0, 0);
    pair_up(kTotal >> own_bits);
    set_thresholds(own_bits);
    repeat_slots(bits - own_bits);
  }

 private:
  static constexpr std::uint32_t kTotal = 1U << 31;
  /// Marks a heavy slot that has given its excess away, so that it is not taken for a light one.
  static constexpr std::uint32_t kSettled = 1U << 31;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t* slot(std::uint32_t i) const {
    return slots_ + std::size_t{i} * slot_words_;
  }

  /// Until the thresholds are set, their word holds the weight of the slot's first choice.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t& weight(std::uint32_t i) const {
    return slot(i)[kLastOfFirst];
  }

  ROLLCAST_INLINE void append(std::uint32_t amount, std::uint32_t code, std::uint32_t payload) {
    std::uint32_t* to = slot(count_++);
    to[kLastOfFirst] = amount;
    to[kLowCodes] = (code & 0xFFFFU) * 0x10001U;
    to[kFirstPayload] = payload;
    to[kSecondPayload] = payload;
    if (slot_words_ == kWideSlot) to[kHighCodes] = (code >> 16) * 0x10001U;
  }

  /// Makes the first choice of `donor` the second choice of `receiver`, or both if it has none.
  ROLLCAST_INLINE void lend(std::uint32_t donor, std::uint32_t receiver) {
    const std::uint32_t* from = slot(donor);
    std::uint32_t* to = slot(receiver);
    const std::uint32_t* first = weight(receiver) == 0 ? from : to;
    to[kLowCodes] = (first[kLowCodes] & 0xFFFFU) | from[kLowCodes] << 16;
    to[kFirstPayload] = first[kFirstPayload];
    to[kSecondPayload] = from[kFirstPayload];
    if (slot_words_ == kWideSlot) {
      to[kHighCodes] = (first[kHighCodes] & 0xFFFFU) | from[kHighCodes] << 16;
    }
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t next_heavy(std::uint32_t i,
                                                         std::uint32_t capacity) const {
    while (i < count_ && weight(i) <= capacity) ++i;
    return i;
  }

  /// One sweep in which each heavy slot tops up light ones, until it needs topping up itself.
  ROLLCAST_INLINE void pair_up(std::uint32_t capacity) {
    std::uint32_t light = 0;
    std::uint32_t owed = 0;
    for (std::uint32_t heavy = next_heavy(0, capacity); heavy < count_;) {
      std::uint32_t left = weight(heavy) - owed;
      for (; left > capacity; ++light) {
        if (weight(light) >= capacity) continue;
        lend(heavy, light);
        left -= capacity - weight(light);
      }
      const std::uint32_t next = next_heavy(heavy + 1, capacity);
      weight(heavy) = left | kSettled;
      if (next < count_) lend(next, heavy);
      owed = capacity - left;
      heavy = next;
    }
  }

  ROLLCAST_INLINE void set_thresholds(std::uint32_t bits) {
    for (std::uint32_t i = 0; i < count_; ++i) {
      // With a weight of 0 this may wrap, but then both choices are the same.
      slot(i)[kLastOfFirst] = 2 * ((i << (31 - bits)) + (weight(i) & ~kSettled)) - 1;
    }
  }

  /// Thresholds are absolute, so the copies of a slot split its words just as it does.
  ROLLCAST_INLINE void repeat_slots(std::uint32_t extra_bits) {
    if (extra_bits == 0) return;
    for (std::uint32_t i = count_ << extra_bits; i-- > 1;) {
      for (std::uint32_t word = 0; word < slot_words_ && word <= kHighCodes; ++word) {
        slot(i)[word] = slot(i >> extra_bits)[word];
      }
    }
  }

  std::uint32_t* slots_;
  std::uint32_t slot_words_;
  std::uint32_t count_ = 0;
  std::uint32_t assigned_ = 0;
  double cumulative_ = 0;
};

}  // namespace rollcast::core
