#pragma once

#include <cstdint>
#include <optional>

#include <rollcast/buffer.hpp>
#include <rollcast/core/teacher.hpp>

#include "imitation/oracle.hpp"
#include "simulate/batch.hpp"
#include "simulate/packed_rules.hpp"

namespace rollcast::imitation {

/// Brings an expert's labels into a rollout, in the memory of its back end. A table is packed once.
/// A function that acts is asked before each step.
class Tutor {
 public:
  Tutor(Context context, Mdp mdp, Oracle& oracle);

  /// For a batch of `envs` environments.
  [[nodiscard]] core::Teacher teacher(std::uint32_t beta, std::uint32_t envs);

  /// Gives that teacher the labels of the states that `batch` is in.
  void consult(const core::BatchView& batch, detail::Quota quota);

 private:
  void answer_new_places(std::uint32_t envs);
  void answer_each_env(std::uint32_t envs);

  Context context_;
  Mdp mdp_;
  Oracle* oracle_;
  std::optional<simulate::PackedRules> table_;
  Buffer<std::uint32_t> labels_;  ///< [cell] if the function is deterministic, else [environment].
  Buffer<std::uint32_t> questions_;  ///< [environment]
};

}  // namespace rollcast::imitation
