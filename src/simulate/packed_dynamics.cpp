#include "simulate/packed_dynamics.hpp"

#include <algorithm>
#include <utility>

#include <rollcast/core/alias_sources.hpp>
#include <rollcast/core/packing.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/detail/own_loop.hpp>

#include "backend/for_each.hpp"
#include "model/policy_copy.hpp"

namespace rollcast::simulate {
namespace {

constexpr std::size_t kWordsAtATime = 1U << 14;

}  // namespace

PackedDynamics::PackedDynamics(Context context, Mdp mdp)
    : context_(std::move(context)), mdp_(std::move(mdp)), model_(mdp_.view(context_)) {
  const auto outcomes = static_cast<std::uint32_t>(mdp_.outcome_count());
  if (mdp_.data().start_count() > model_.instances || model_.observations > 0) {
    starts_ = AliasTable(context_, core::StartSource{model_});
  }
  if (core::has_details(model_)) {
    details_ = Buffer<std::uint32_t>(context_, 4 * std::size_t{outcomes});
    backend::for_each(context_, outcomes, kWordsAtATime,
                      core::WriteDetails{model_, details_.data()});
  }
  if (!mdp_.horizon() && mdp_.discount() < 1) {
    constexpr std::uint32_t kOutcomesInAPart = 4096;
    const std::uint32_t parts = outcomes / model_.instances / kOutcomesInAPart + 1;
    largest_rewards_ = Buffer<double>(context_, std::size_t{parts} * model_.instances);
    backend::for_each(context_, parts * model_.instances, 64,
                      core::FindLargestReward{model_, parts, largest_rewards_.data()});
  }
}

PackedDynamics::PackedDynamics(Context context, const Environment& environment,
                               const Policy& policy)
    : PackedDynamics(std::move(context), environment.tables()) {
  policy.check_fits(mdp_);
  observes_ = policy.shape().observes;
  if (!environment.loop()) {
    set_policies(policy.view(), !observes_);
  } else if (environment.loop()->facts().has_policy) {
    pack_unfolded();
    pack_instances(model_.instances);
  } else {
    detail::RuleList list;  // The uniform policy lacks a rule for each cell.
    list.add_table(policy.view(), 0, policy.shape().steps, model_.states);
    set_policies(list.view(1, policy.shape().steps, model_.states), false);
  }
}

PackedDynamics PackedDynamics::for_given_actions(Context context, Mdp mdp) {
  PackedDynamics dynamics(std::move(context), std::move(mdp));
  dynamics.pack_unfolded();
  dynamics.pack_instances(dynamics.model_.instances);
  return dynamics;
}

void PackedDynamics::set_policies(const core::PolicyView& policies, bool may_fold) {
  follows_policy_ = true;
  if (may_fold && policies.steps == 1) {
    const model::PolicyCopy rules(context_, policies);
    const core::FoldedSource source(model_, rules.view());
    rules_ = {};
    outcomes_ = {};  // First, so that two tables are never held.
    unfolded_ = false;
    outcomes_ = AliasTable(context_, source);
    code_ = source.code;
    rows_per_step_ = model_.states;
  } else {
    if (!unfolded_) pack_unfolded();
    rules_ = PackedRules(context_, mdp_, policies);
  }
  pack_instances(std::max(policies.tables, model_.instances));
}

void PackedDynamics::pack_unfolded() {
  const core::OutcomeSource source(model_, mdp_.data().info().complete);
  outcomes_ = AliasTable(context_, source);
  code_ = source.code;
  rows_per_step_ = model_.states * model_.actions;
  unfolded_ = true;
}

void PackedDynamics::pack_instances(std::uint32_t groups) {
  if (instances_.size() != 4 * std::size_t{groups}) {
    instances_ = Buffer<std::uint32_t>(context_, 4 * std::size_t{groups});
  }
  backend::for_each(context_, groups, kWordsAtATime / 16,
                    core::WriteInstances{.model = model_,
                                         .rows_each = model_.steps * rows_per_step_,
                                         .folded = !unfolded_,
                                         .rules_each = rules_.per_table,
                                         .draws_starts = starts_.view().slots != nullptr,
                                         .horizon = mdp_.horizon().value_or(0),
                                         .discount = mdp_.discount(),
                                         .parts = static_cast<std::uint32_t>(
                                             largest_rewards_.size() / model_.instances),
                                         .largest = largest_rewards_.data(),
                                         .instances = instances_.data()});
}

core::Dynamics PackedDynamics::view() const {
  return {.outcomes = outcomes_.view(follows_policy_ ? instances_.size() / 4 : 1),
          .code = code_,
          .rows_per_step = model_.steps > 1 ? rows_per_step_ : 0,
          .states = model_.states,
          .actions = model_.actions,
          .discount = mdp_.discount(),
          .instances = instances_.data(),
          .starts = starts_.view(),
          .details = details_.data(),
          .noisy = model_.deviation != nullptr,
          .observed = model_.observations > 0,
          .rules = rules_.rules.data(),
          .rules_per_step = rules_.per_step,
          .rules_observe = observes_,
          .mixtures = rules_.mixtures.view()};
}

}  // namespace rollcast::simulate
