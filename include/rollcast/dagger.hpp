#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>

namespace rollcast {

struct DaggerOptions {
  std::uint32_t rounds = 10;
  std::uint64_t envs = 1024;  ///< In all; a multiple of the model's instances.
  /// The steps of each environment in a round, with resets. Without it, each plays one episode.
  std::optional<std::uint64_t> steps;
  std::uint64_t seed = 0;
  SolveOptions exact;  ///< For the value of each round.
};

struct DaggerRound {
  double value = 0;           ///< Exact, of the refitted learner; NaN if it may never end.
  std::uint64_t labels = 0;   ///< In the data set once this round's are added.
  double return_per_env = 0;  ///< What the learner earned while it collected them.
};

struct DaggerResult {
  /// The learner of the first round with the best exact value.
  Policy policy = Policy::uniform();
  double value = 0;
  std::uint32_t best_round = 0;  ///< An index into `rounds`.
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
