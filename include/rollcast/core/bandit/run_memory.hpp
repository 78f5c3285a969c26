#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>

namespace rollcast::core {

/// A sum that keeps what rounding takes from it (Kahan), so that it can grow for 2^31 rounds.
template <class F>
struct Compensated {
  F value;
  F lost;

  ROLLCAST_INLINE void add(const F& amount) {
    const F owed = amount + lost;
    const F sum = value + owed;
    lost = owed - (sum - value);
    value = sum;
  }
};

/// One row of a table, for each lane.
template <class W, std::uint32_t kFields>
struct Fields {
  W word[kFields];
};

/// The memory of some runs, which lie side by side: word i of each, then word i + 1. `kWidth` runs
/// share a tile. A SIMD group has the whole tile, and a CUDA thread one column of it.
template <class W, std::uint32_t kWidth>
class RunMemory {
 public:
  using Word = W;
  using F = Float<W>;

  ROLLCAST_INLINE RunMemory(std::uint32_t* tile, std::uint32_t column)
      : tile_(tile), column_(column) {}

  /// The same, from word `first` on.
  [[nodiscard]] ROLLCAST_INLINE RunMemory from(std::uint32_t first) const {
    return {tile_ + std::size_t{first} * kWidth, column_};
  }

  [[nodiscard]] ROLLCAST_INLINE W word(std::uint32_t i) const { return read<W>(at(i)); }
  [[nodiscard]] ROLLCAST_INLINE F operator[](std::uint32_t i) const {
    return float_with_bits(word(i));
  }
  ROLLCAST_INLINE void set_word(std::uint32_t i, const W& word) const { store(at(i), word); }
  ROLLCAST_INLINE void set(std::uint32_t i, const F& number) const { set_word(i, bits_of(number)); }

  /// These take a word of its own from each run.
  [[nodiscard]] ROLLCAST_INLINE F each(const W& i) const {
    return float_with_bits(gather(tile_, index(i)));
  }
  ROLLCAST_INLINE void set_each(const W& i, const F& number) const {
    scatter(tile_, index(i), bits_of(number));
  }

  /// The same for a table that is [field][row].
  template <std::uint32_t kFields>
  [[nodiscard]] ROLLCAST_INLINE Fields<W, kFields> fields(const W& row, std::uint32_t rows) const {
    Fields<W, kFields> found;
    const bool few = are_few(rows, kFields);
    ROLLCAST_UNROLL
    for (std::uint32_t i = 0; i < kFields; ++i)
      found.word[i] = few ? word(i * rows) : gather(from(i * rows).tile_, index(row));
    for (std::uint32_t other = 1; few && other < rows; ++other) {
      const Mask<W> wanted = row == W(other);
      ROLLCAST_UNROLL
      for (std::uint32_t i = 0; i < kFields; ++i)
        found.word[i] = select(wanted, word(i * rows + other), found.word[i]);
    }
    return found;
  }

  template <std::uint32_t kFields>
  ROLLCAST_INLINE void set_fields(const W& row, std::uint32_t rows,
                                  const Fields<W, kFields>& given) const {
    if (are_few(rows, kFields)) {
      for (std::uint32_t other = 0; other < rows; ++other) {
        const Mask<W> wanted = row == W(other);
        ROLLCAST_UNROLL
        for (std::uint32_t i = 0; i < kFields; ++i)
          store_if(wanted, at(i * rows + other), given.word[i]);
      }
      return;
    }
    std::uint32_t words[kFields][LaneTraits<W>::kCount];
    ROLLCAST_UNROLL
    for (std::uint32_t i = 0; i < kFields; ++i) store(words[i], given.word[i]);
    for_each_lane(index(row), [&](std::uint32_t lane, std::uint32_t own) {
      ROLLCAST_UNROLL
      for (std::uint32_t i = 0; i < kFields; ++i) from(i * rows).tile_[own] = words[i][lane];
    });
  }

  /// Word `i` of the run in `lane`, for all of them.
  [[nodiscard]] ROLLCAST_INLINE F of_lane(std::uint32_t i, std::uint32_t lane) const {
    return F(float_with_bits(at(i)[lane]));
  }

 private:
  /// A mask costs by the word, and going to each lane's row mostly by the lane.
  [[nodiscard]] ROLLCAST_INLINE static bool are_few(std::uint32_t rows, std::uint32_t fields) {
    constexpr std::uint32_t kFew = LaneTraits<W>::kFewRows;
    return kFew > 0 && rows <= (fields > 2 ? kFew : 2 * kFew);
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t* at(std::uint32_t i) const {
    return tile_ + std::size_t{i} * kWidth + column_;
  }

  [[nodiscard]] ROLLCAST_INLINE W index(const W& i) const {
    return i * W(kWidth) +
           LaneTraits<W>::generate([&](std::uint32_t lane) { return column_ + lane; });
  }

  std::uint32_t* tile_;
  std::uint32_t column_;
};

/// One of several equal parts of that memory. If the runs are `apart`, each has chosen its own.
template <class Memory>
struct Bank {
  using W = typename Memory::Word;
  using F = Float<W>;

  Memory memory;
  bool apart;
  W first;  ///< 0 unless they are apart.

  [[nodiscard]] ROLLCAST_INLINE F operator[](std::uint32_t i) const {
    return apart ? memory.each(first + W(i)) : memory[i];
  }

  ROLLCAST_INLINE void set(std::uint32_t i, const F& number) const {
    if (apart) {
      memory.set_each(first + W(i), number);
    } else {
      memory.set(i, number);
    }
  }
};

}  // namespace rollcast::core
