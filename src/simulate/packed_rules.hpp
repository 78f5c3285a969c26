#pragma once

#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/policy_view.hpp>
#include <rollcast/mdp.hpp>

#include "simulate/alias_table.hpp"

namespace rollcast::simulate {

/// A policy that is not folded into its model, in the memory of a back end.
struct PackedRules {
  Buffer<std::uint32_t> rules;  ///< [table][step][state]
  std::uint32_t per_table = 0;  ///< 0 if all share one table.
  std::uint32_t per_step = 0;   ///< 0 unless the policy depends on the step.
  AliasTable mixtures;

  PackedRules() = default;
  /// `policy` is on the host, with a rule for each state. It has one table, or one for each
  /// (repeat, instance).
  PackedRules(const Context& context, const Mdp& mdp, const core::PolicyView& policy);
};

}  // namespace rollcast::simulate
