#include "simulate/packed_dynamics.hpp"

#include <limits>
#include <optional>
#include <utility>

#include <rollcast/core/alias_sources.hpp>
#include <rollcast/core/packing.hpp>
#include <rollcast/detail/model_data.hpp>

#include "backend/for_each.hpp"
#include "model/availability.hpp"
#include "model/checks.hpp"
#include "model/policy_copy.hpp"

namespace rollcast::simulate {
namespace {

constexpr std::size_t kWordsAtATime = 1U << 14;

}  // namespace

PackedDynamics::PackedDynamics(Context context, Mdp mdp)
    : context_(std::move(context)), mdp_(std::move(mdp)), model_(mdp_.view(context_)) {
  pack_model();
  pack_unfolded();
  pack_instances(0);
}

PackedDynamics::PackedDynamics(Context context, Mdp mdp, const Policy& policy)
    : context_(std::move(context)), mdp_(std::move(mdp)), model_(mdp_.view(context_)) {
  pack_model();
  set_policy(policy);
}

void PackedDynamics::set_policy(const Policy& policy) {
  policy.check_fits(mdp_);
  follows_policy_ = true;
  observes_ = policy.shape().observes;
  if (policy.shape().steps > 1 || observes_) {
    if (!unfolded_) pack_unfolded();
    pack_instances(pack_rules(policy));
    return;
  }
  const model::PolicyCopy rules(context_, policy);
  const core::FoldedSource source(model_, rules.view());
  rules_ = {};
  mixtures_ = {};
  outcomes_ = AliasTable(context_, source);
  code_ = source.code;
  rows_per_step_ = model_.states;
  unfolded_ = false;
  pack_instances(0);
}

void PackedDynamics::pack_model() {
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

void PackedDynamics::pack_unfolded() {
  const core::OutcomeSource source(model_, mdp_.data().info().complete);
  outcomes_ = AliasTable(context_, source);
  code_ = source.code;
  rows_per_step_ = model_.states * model_.actions;
  unfolded_ = true;
}

std::uint32_t PackedDynamics::pack_rules(const Policy& policy) {
  const model::PolicyCopy copy(context_, policy);
  const core::PolicyView& source = copy.view();
  // A typical state's uniform rule serves everywhere. Otherwise each state has its own.
  const std::optional<std::uint32_t> typical = model::typical_state(mdp_);
  const std::uint32_t tables = typical ? source.tables : model_.instances;
  const std::uint32_t steps = source.steps > 1 ? mdp_.horizon().value_or(1) : 1;
  const std::uint64_t size = std::uint64_t{tables} * steps * source.states;
  model::check_range("the size of the policy", size, 1, std::numeric_limits<std::uint32_t>::max());

  rules_ = Buffer<std::uint32_t>(context_, size);
  rules_per_step_ = steps > 1 ? source.states : 0;
  backend::for_each(context_, static_cast<std::uint32_t>(size), kWordsAtATime,
                    core::WriteRules{model_, source, steps, typical.has_value(), rules_.data()});

  const bool mixed = context_.engine()->largest(rules_.data(), size) >= core::kMixtureBit;
  const std::uint32_t uniform = typical ? 1 : model_.instances * model_.steps * model_.states;
  const core::MixtureSource mixtures{model_, source, typical.value_or(0), uniform};
  mixtures_ = mixed ? AliasTable(context_, mixtures) : AliasTable();
  return tables > 1 ? steps * source.states : 0;
}

void PackedDynamics::pack_instances(std::uint32_t rules_each) {
  if (instances_.size() == 0) {
    instances_ = Buffer<std::uint32_t>(context_, 4 * std::size_t{model_.instances});
  }
  backend::for_each(context_, model_.instances, kWordsAtATime / 16,
                    core::WriteInstances{.model = model_,
                                         .rows_each = model_.steps * rows_per_step_,
                                         .rules_each = rules_each,
                                         .draws_starts = starts_.view().slots != nullptr,
                                         .horizon = mdp_.horizon().value_or(0),
                                         .discount = mdp_.discount(),
                                         .parts = static_cast<std::uint32_t>(
                                             largest_rewards_.size() / model_.instances),
                                         .largest = largest_rewards_.data(),
                                         .instances = instances_.data()});
}

core::Dynamics PackedDynamics::view() const {
  return {.outcomes = outcomes_.view(follows_policy_ ? model_.instances : 1),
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
          .rules = rules_.data(),
          .rules_per_step = rules_per_step_,
          .rules_observe = observes_,
          .mixtures = mixtures_.view()};
}

}  // namespace rollcast::simulate
