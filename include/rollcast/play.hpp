#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <rollcast/agent.hpp>
#include <rollcast/bandit.hpp>
#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/curve.hpp>

namespace rollcast {

inline constexpr std::uint32_t kMaxBanditRounds = (1U << 31) - 256;

struct PlayOptions {
  std::uint64_t runs = 1000;
  std::uint32_t rounds = 1000;
  std::uint64_t seed = 0;
  std::uint64_t first_run = 0;  ///< A run is the same alone and among others.
  /// The rounds after which to sum up, in rising order. The last round always is one.
  std::vector<std::uint32_t> checkpoints;
  std::vector<double> quantiles{0.05, 0.5, 0.95};
  bool record = false;
};

/// Totals over the rounds so far.
struct CurvePoint {
  std::uint32_t round = 0;
  Summary pseudo_regret;     ///< The best arms' means, less those of the arms that were pulled.
  Summary realised_regret;   ///< The best arms' means, less the rewards that were paid.
  double mean_reward = 0;    ///< Of a run's total.
  double best_arm_rate = 0;  ///< The share of best pulls since the checkpoint before.
};

/// Every round, as [round][run] in the memory of the back end.
struct BanditHistory {
  std::uint32_t rounds = 0;
  std::uint64_t runs = 0;
  std::uint64_t first_run = 0;
  Buffer<std::uint32_t> context;  ///< Empty unless there are several, and they come again.
  Buffer<std::uint32_t> arm;
  Buffer<std::uint32_t> best_arm;  ///< The lowest of those that tie.
  Buffer<float> reward;
  Buffer<float> pseudo_regret;
  Buffer<float> propensity;  ///< Empty for Thompson sampling, where it is not known.

  [[nodiscard]] BanditHistory to_host() const;
};

struct PlayResult {
  std::vector<CurvePoint> curve;         ///< The last is of the whole run.
  std::vector<double> quantiles;         ///< Their levels.
  std::vector<double> pseudo_regret;     ///< [run]
  std::vector<double> realised_regret;   ///< [run]
  std::vector<double> reward;            ///< [run]
  std::vector<std::uint32_t> pulls;      ///< [run][arm]
  std::optional<BanditHistory> history;  ///< With several ranks, of this one's runs.
  std::uint64_t digest = 0;              ///< The wrapping sum of a hash of each run's results.
  Backend backend = Backend::kAuto;
};

/// Plays independent runs, each with an agent of its own. With the same seed, every agent meets the
/// same instances, contexts and luck.
/// @throws InvalidArgument if the agent does not fit the bandit.
[[nodiscard]] PlayResult play(const Context& context, const Bandit& bandit, const Agent& agent,
                              const PlayOptions& options = {});

}  // namespace rollcast
