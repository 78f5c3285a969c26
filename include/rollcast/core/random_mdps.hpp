#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/generate.hpp>
#include <rollcast/core/maths.hpp>
#include <rollcast/core/subset.hpp>

// The rules of MDPs without structure. Their probabilities are the gaps between distinct cuts of
// [0, 1] at multiples of 2^-32, so they are flat Dirichlet, above 0, and sum to exactly 1.
namespace rollcast::core {

inline constexpr std::uint32_t kCutPlaces = 0xFFFFFFFF;

/// The probability between two cuts. Cut -1 is at 0, and cut kCutPlaces at 1.
[[nodiscard]] ROLLCAST_INLINE double share_between(double cut, double next_cut) {
  return (next_cut - cut) * 0x1p-32;
}

/// Writes `width` probabilities, and uses the row's rewards as scratch.
ROLLCAST_INLINE void fill_shares(const Site& site, std::uint32_t width, const RowOutput& row) {
  const auto block = [&](std::uint32_t i) { return site.draws.block(Topic::kShares, site.row, i); };
  const double* cuts = long_subset(width - 1, kCutPlaces, block, row.probability, row.reward);
  double previous = -1;
  for (std::uint32_t i = 0; i < width; ++i) {
    const double cut = i + 1 < width ? cuts[i] : kCutPlaces;
    row.probability[i] = share_between(previous, cut);
    previous = cut;
  }
}

struct GarnetRule {
  std::uint32_t states;
  std::uint32_t successors;

  ROLLCAST_INLINE void fill(const Site& site, const RowOutput& row) const {
    if (successors <= kRun) return fill_in_registers(site, row);
    const auto block = [&](std::uint32_t i) {
      return site.draws.block(Topic::kSuccessors, site.row, i);
    };
    const double* next = long_subset(successors, states, block, row.probability, row.reward);
    for (std::uint32_t i = 0; i < successors; ++i)
      row.entry[i] = static_cast<std::uint32_t>(next[i]);
    fill_shares(site, successors, row);
    const double reward = reward_from(site.draws.block(Topic::kReward, site.row).word[0]);
    for (std::uint32_t i = 0; i < successors; ++i) row.reward[i] = reward;
  }

  /// A short row has fewer cuts than a block has words, and the last word is its reward.
  ROLLCAST_INLINE void fill_in_registers(const Site& site, const RowOutput& row) const {
    const auto successor_words = site.draws.block(Topic::kSuccessors, site.row);
    const auto share_words = site.draws.block(Topic::kShares, site.row);
    const auto next = short_subset(successors, states, successor_words);
    const auto cuts = short_subset(successors - 1, kCutPlaces, share_words);
    const double reward = reward_from(share_words.word[kRun - 1]);
    double previous = -1;
    ROLLCAST_UNROLL
    for (std::uint32_t i = 0; i < kRun; ++i) {
      if (i >= successors) break;
      const double cut = i + 1 < successors ? cuts.word[i] : kCutPlaces;
      row.set(i, {share_between(previous, cut), next.word[i], reward});
      previous = cut;
    }
  }

  /// In [0, 1), and exact as a float32, which is how sampling holds it.
  [[nodiscard]] ROLLCAST_INLINE static double reward_from(std::uint32_t word) {
    return (word >> 8) * 0x1p-24;
  }
};

struct DirichletRule {
  std::uint32_t states;

  ROLLCAST_INLINE void fill(const Site& site, const RowOutput& row) const {
    fill_shares(site, states, row);
    const auto words = site.draws.block(Topic::kReward, site.row);
    const float reward = 1 + normal_from(words.word[0], words.word[1]);
    for (std::uint32_t next = 0; next < states; ++next) {
      row.entry[next] = next;
      row.reward[next] = reward;
    }
  }
};

}  // namespace rollcast::core
