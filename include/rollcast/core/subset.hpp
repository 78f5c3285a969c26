#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/generate.hpp>
#include <rollcast/core/lanes.hpp>

// Uniform subsets of the numbers below a bound, in order and without rejection. Draw i is a rank
// among the numbers that the draws before it have left, and a merge sort turns ranks into numbers.
namespace rollcast::core {

/// The draws that one block of random words serves.
inline constexpr std::uint32_t kRun = 4;

/// `count` distinct numbers below `bound`, in order, for a count of at most kRun.
[[nodiscard]] ROLLCAST_INLINE Quad<std::uint32_t> short_subset(std::uint32_t count,
                                                               std::uint32_t bound,
                                                               const Quad<std::uint32_t>& words) {
  Quad<std::uint32_t> chosen{};
  ROLLCAST_UNROLL
  for (std::uint32_t i = 0; i < kRun; ++i) {
    if (i >= count) break;
    // The rank steps over each number at or below it, and then pushes the greater ones along.
    std::uint32_t carried = below(bound - i, words.word[i]);
    ROLLCAST_UNROLL
    for (std::uint32_t j = 0; j < i; ++j) {
      const std::uint32_t held = chosen.word[j];
      chosen.word[j] = held < carried ? held : carried;
      ++carried;
      carried = held > carried ? held : carried;
    }
    chosen.word[i] = carried;
  }
  return chosen;
}

/// Merges the numbers in [0, middle) of `from` with [middle, end), ranks among those they leave.
ROLLCAST_INLINE void merge_ranks(const double* from, std::uint32_t middle, std::uint32_t end,
                                 double* to) {
  std::uint32_t left = 0;
  std::uint32_t right = middle;
  while (left < middle && right < end) {
    const double number = from[right] + left;
    const bool passed = from[left] <= number;
    *to++ = from[left] < number ? from[left] : number;
    left += passed ? 1 : 0;
    right += passed ? 0 : 1;
  }
  while (left < middle) *to++ = from[left++];
  while (right < end) *to++ = from[right++] + middle;
}

/// As short_subset for any count, with `block(i)` the words of run i. It works in two arrays of
/// `count` doubles, which a model's row has to spare, and returns the one that holds the result.
template <class Block>
[[nodiscard]] ROLLCAST_INLINE const double* long_subset(std::uint32_t count, std::uint32_t bound,
                                                        const Block& block, double* from,
                                                        double* to) {
  for (std::uint32_t first = 0; first < count; first += kRun) {
    const Quad<std::uint32_t> run = short_subset(count - first, bound - first, block(first / kRun));
    ROLLCAST_UNROLL
    for (std::uint32_t i = 0; i < kRun; ++i) {
      if (first + i < count) from[first + i] = run.word[i];
    }
  }
  for (std::uint32_t length = kRun; length < count; length *= 2) {
    for (std::uint32_t first = 0; first < count; first += 2 * length) {
      const std::uint32_t rest = count - first;
      merge_ranks(from + first, rest < length ? rest : length,
                  rest < 2 * length ? rest : 2 * length, to + first);
    }
    double* const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

}  // namespace rollcast::core
