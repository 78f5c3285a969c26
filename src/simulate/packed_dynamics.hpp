#pragma once

#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

#include "simulate/alias_table.hpp"

namespace rollcast::simulate {

/// The step at which episodes of `instance` are truncated; 0 if they never are. A discounted one
/// without a horizon is cut once all that could follow is under 1e-9 x min(1, largest |reward|).
[[nodiscard]] std::uint32_t truncation_step(const Mdp& mdp, std::uint32_t instance);

/// Owns the tables of a core::Dynamics in the memory of a back end.
class PackedDynamics {
 public:
  PackedDynamics(Context context, Mdp mdp, const Policy& policy);

  /// Repacks only what depends on the policy.
  void set_policy(const Policy& policy);

  [[nodiscard]] core::Dynamics view() const;

 private:
  /// Returns the number of tables of rules: one, or one for each instance.
  std::uint32_t pack_rules(const Policy& policy);
  void pack_instances(std::uint32_t rule_tables);
  [[nodiscard]] bool folded() const { return rules_.size() == 0; }
  [[nodiscard]] std::uint32_t rows_per_step() const;

  Context context_;
  Mdp mdp_;
  AliasTable starts_;
  AliasTable outcomes_;
  core::OutcomeCode code_{};
  Buffer<std::uint32_t> rules_;
  AliasTable mixtures_;
  Buffer<std::uint32_t> instances_;
};

}  // namespace rollcast::simulate
