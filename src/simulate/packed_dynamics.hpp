#pragma once

#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

#include "simulate/alias_table.hpp"

namespace rollcast::simulate {

/// Owns the tables of a core::Dynamics in the memory of a back end, which also builds them.
class PackedDynamics {
 public:
  /// For the caller's actions: a row of outcomes is a (state, action), and there are no rules.
  PackedDynamics(Context context, Mdp mdp);
  PackedDynamics(Context context, Mdp mdp, const Policy& policy);

  /// Repacks only what depends on the policy.
  void set_policy(const Policy& policy);

  [[nodiscard]] core::Dynamics view() const;

 private:
  void pack_model();
  void pack_unfolded();
  /// Returns the number of rules of each instance, or 0 if instances share them.
  std::uint32_t pack_rules(const Policy& policy);
  void pack_instances(std::uint32_t rules_each);

  Context context_;
  Mdp mdp_;
  core::ModelView model_;
  AliasTable starts_;
  Buffer<std::uint32_t> details_;
  Buffer<double> largest_rewards_;  ///< [instance][part]; empty unless they set the horizon.

  AliasTable outcomes_;
  core::OutcomeCode code_{};
  std::uint32_t rows_per_step_ = 0;
  bool unfolded_ = false;

  bool follows_policy_ = false;
  Buffer<std::uint32_t> rules_;
  std::uint32_t rules_per_step_ = 0;
  bool observes_ = false;
  AliasTable mixtures_;
  Buffer<std::uint32_t> instances_;
};

}  // namespace rollcast::simulate
