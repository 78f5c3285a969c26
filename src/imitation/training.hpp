#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/dagger.hpp>

#include "imitation/judge.hpp"

namespace rollcast::imitation {

/// What a run of DAgger has come to between two rounds.
struct Training {
  DataSet data;
  std::vector<Policy> policies;  ///< [repeat]
  std::vector<DaggerRound> rounds;
  std::uint64_t digest = 0;

  /// [repeat][instance]: each learner's first round with its best value, and its repeat's policy
  /// of that round.
  std::vector<std::uint32_t> best_rounds;
  std::vector<Policy> best_policies;

  /// Ends a round with these policies.
  void add_round(DaggerRound round, std::vector<Policy> fitted);

  /// [repeat], put together from the best of each instance.
  [[nodiscard]] std::vector<Policy> best(const Mdp& mdp) const;
};

struct Spread {
  double mean;
  double standard_error;  ///< Over repeats.
};

/// Of `values`, which are [repeat][instance].
[[nodiscard]] Spread spread_of(std::span<const double> values, std::uint32_t instances);

/// Fills in what follows from the marks of every learner.
[[nodiscard]] DaggerRound summarize(std::span<const Marks> marks, std::uint32_t instances);

}  // namespace rollcast::imitation
