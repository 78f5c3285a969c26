#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

struct DaggerOptions {
  std::uint32_t rounds = 10;
  std::uint64_t envs = 1024;  ///< In all; a multiple of the model's instances.
  /// The steps of each environment in a round, with resets. Without it, each plays one episode.
  std::optional<std::uint64_t> steps;
  std::uint64_t seed = 0;
};

struct DaggerRound {
  double value = 0;          ///< Exact, of the learner that acted; NaN if it may never end.
  std::uint64_t labels = 0;  ///< In the data set once this round's are added.
  double return_per_env = 0;  ///< What an environment earned in this round, on average.
};

struct DaggerResult {
  /// The best learner by exact value, among those that acted and the one fitted last.
  Policy policy = Policy::uniform();
  double value = 0;
  std::uint32_t best_round = 0;  ///< The rounds of labels that it was fitted on.
  double expert_value = 0;
  std::uint64_t labels = 0;
  std::vector<DaggerRound> rounds;
  std::uint64_t digest = 0;  ///< The wrapping sum of the rounds' digests.
  Backend backend = Backend::kAuto;
};

/// DAgger (Ross, Gordon and Bagnell, 2011). In each round the learner acts, the expert labels
/// every state that it visits, and the learner is refitted on all labels so far.
///
/// The learner is a table with the shape of the expert's. It acts uniformly where it has no label.
/// @throws InvalidArgument unless `expert` is deterministic.
[[nodiscard]] DaggerResult dagger(const Context& context, const Mdp& mdp, const Policy& expert,
                                  const DaggerOptions& options = {});

}  // namespace rollcast
