#pragma once

#include <cstdint>
#include <optional>

#include <rollcast/dagger.hpp>

namespace rollcast {

/// The fields mean what they do in DaggerOptions.
struct CloneOptions {
  std::uint64_t episodes = 1024;  ///< Of each repeat; a multiple of the model's instances.
  Learner learner = table_learner();
  std::uint32_t repeats = 1;
  std::uint32_t first_repeat = 0;
  std::uint64_t seed = 0;
  bool keep_trajectories = false;
  std::optional<std::uint64_t> max_queries;
  std::optional<std::uint64_t> test_episodes;
  bool diagnostics = true;
  SolveOptions exact;
};

/// Behaviour cloning: one round of DAgger in which the expert takes every step.
[[nodiscard]] DaggerResult clone(const Context& context, const Environment& environment,
                                 const Expert& expert, const CloneOptions& options = {});
[[nodiscard]] DaggerResult clone(const Context& context, const Fused& expert,
                                 const CloneOptions& options = {});

/// Fits `learner` to all the labels of `data`, whatever their repeat.
/// @throws InvalidArgument for a label that is out of range or unavailable in `mdp`.
[[nodiscard]] Policy clone(const Context& context, const Mdp& mdp, DataSet data,
                           const Learner& learner = table_learner());

}  // namespace rollcast
