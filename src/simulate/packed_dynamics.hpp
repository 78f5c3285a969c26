#pragma once

#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/policy.hpp>

#include "simulate/alias_table.hpp"
#include "simulate/packed_rules.hpp"

namespace rollcast::simulate {

/// Owns the tables of a core::Dynamics in the memory of a back end, which also builds them.
class PackedDynamics {
 public:
  /// Has no table of outcomes until `set_policies`.
  PackedDynamics(Context context, Mdp mdp);
  /// `policy` is ignored if the environment has its own.
  PackedDynamics(Context context, const Environment& environment, const Policy& policy);

  /// A row of outcomes is a (state, action), and there are no rules.
  [[nodiscard]] static PackedDynamics for_given_actions(Context context, Mdp mdp);

  /// Repacks only what depends on the policy. `policies` are on the host, with a table for each
  /// (repeat, instance). Unless it `may_fold`, another can act in its place.
  void set_policies(const core::PolicyView& policies, bool may_fold);

  [[nodiscard]] core::Dynamics view() const;

 private:
  void pack_unfolded();
  void pack_instances(std::uint32_t groups);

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
  PackedRules rules_;
  bool observes_ = false;
  Buffer<std::uint32_t> instances_;
};

}  // namespace rollcast::simulate
