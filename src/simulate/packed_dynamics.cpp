#include "simulate/packed_dynamics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <rollcast/core/alias_sources.hpp>

#include "model/checks.hpp"

namespace rollcast::simulate {
namespace {

/// If every state has all actions or none, the (instance, step, state) number of one with all.
/// Its uniform rule then serves everywhere.
std::optional<std::uint32_t> typical_state(const core::ModelView& model) {
  std::optional<std::uint32_t> typical;
  for (std::uint32_t state = 0; state < model.instances * model.steps * model.states; ++state) {
    const std::size_t first = std::size_t{state} * model.actions;
    if (!model.has_actions(first)) continue;
    typical = state;
    for (std::uint32_t action = 0; action < model.actions; ++action) {
      if (!model.available(first + action)) return std::nullopt;
    }
  }
  return typical;
}

}  // namespace

std::uint32_t truncation_step(const Mdp& mdp, std::uint32_t instance) {
  if (const auto horizon = mdp.horizon()) return *horizon;
  if (mdp.discount() == 1) return 0;
  const core::ModelView model = mdp.view();
  double largest = 1;
  const std::uint32_t end = model.row_begin[model.first_row(instance + 1, 0, 0)];
  for (std::uint32_t i = model.row_begin[model.first_row(instance, 0, 0)]; i < end; ++i) {
    largest = std::max(largest, std::abs(model.reward[i]));
  }
  // A search by repeated squaring, since libraries do not agree on the last bit of a logarithm.
  const double negligible = 1e-9 * (1 - mdp.discount()) / largest;
  std::vector<double> powers{mdp.discount()};
  while (powers.size() < 32) powers.push_back(powers.back() * powers.back());
  std::uint32_t steps_that_matter = 0;
  double weight = 1;
  for (std::uint32_t bit = 32; bit-- > 0;) {
    if (weight * powers[bit] <= negligible) continue;
    weight *= powers[bit];
    steps_that_matter |= 1U << bit;
  }
  return steps_that_matter + 1;
}

PackedDynamics::PackedDynamics(Context context, Mdp mdp, const Policy& policy)
    : context_(std::move(context)), mdp_(std::move(mdp)) {
  const core::ModelView model = mdp_.view();
  if (model.start_begin[model.instances] > model.instances) {
    starts_ = AliasTable(context_, core::StartSource{model});
  }
  set_policy(policy);
}

void PackedDynamics::set_policy(const Policy& policy) {
  policy.check_fits(mdp_);
  const auto pack_outcomes = [&](const auto& source) {
    outcomes_ = AliasTable(context_, source);
    code_ = source.code;
  };
  if (policy.shape().steps == 1) {
    rules_ = {};
    mixtures_ = {};
    pack_outcomes(core::FoldedSource(mdp_.view(), policy.view()));
    pack_instances(1);
  } else {
    if (folded()) pack_outcomes(core::OutcomeSource(mdp_.view()));
    pack_instances(pack_rules(policy));
  }
}

std::uint32_t PackedDynamics::pack_rules(const Policy& policy) {
  const core::ModelView model = mdp_.view();
  const core::PolicyView source = policy.view();
  const std::optional<std::uint32_t> typical = typical_state(model);
  const std::uint32_t tables = typical ? source.tables : model.instances;
  const std::uint32_t steps = mdp_.horizon().value_or(source.steps);
  const std::uint64_t size = std::uint64_t{tables} * steps * model.states;
  model::check_range("the size of the policy", size, 1, std::numeric_limits<std::uint32_t>::max());

  Buffer<std::uint32_t> rules(Context::reference(), size);
  std::uint32_t* to = rules.data();
  bool mixed = false;
  for (std::uint32_t table = 0; table < tables; ++table) {
    for (std::uint32_t step = 0; step < steps; ++step) {
      const auto first =
          static_cast<std::uint32_t>(model.first_row(table, step, 0) / model.actions);
      for (std::uint32_t state = 0; state < model.states; ++state) {
        std::uint32_t rule = source.rule(table, step, state);
        if (rule == core::kUniformRule) {
          rule = core::kMixtureBit | (source.mixtures + (typical ? 0 : first + state));
        }
        mixed = mixed || rule >= core::kMixtureBit;
        *to++ = rule;
      }
    }
  }
  rules_ = std::move(rules).moved_to(context_);

  const std::uint32_t uniform = typical ? 1 : model.instances * model.steps * model.states;
  const core::MixtureSource mixtures{model, source, typical.value_or(0), uniform};
  mixtures_ = mixed ? AliasTable(context_, mixtures) : AliasTable();
  return tables;
}

void PackedDynamics::pack_instances(std::uint32_t rule_tables) {
  const core::ModelView model = mdp_.view();
  const auto rules_each =
      static_cast<std::uint32_t>(rule_tables > 1 ? rules_.size() / rule_tables : 0);
  const bool draws_starts = starts_.view().slots != nullptr;
  std::vector<std::uint32_t> words;
  words.reserve(std::size_t{model.instances} * 4);
  for (std::uint32_t i = 0; i < model.instances; ++i) {
    words.insert(words.end(), {i * model.steps * rows_per_step(), i * rules_each,
                               draws_starts ? i : model.start_state[i], truncation_step(mdp_, i)});
  }
  instances_ = Buffer<std::uint32_t>(context_, std::span<const std::uint32_t>(words));
}

std::uint32_t PackedDynamics::rows_per_step() const {
  return mdp_.states() * (folded() ? 1 : mdp_.actions());
}

core::Dynamics PackedDynamics::view() const {
  return {.outcomes = outcomes_.view(),
          .code = code_,
          .rows_per_step = mdp_.steps() > 1 ? rows_per_step() : 0,
          .states = mdp_.states(),
          .actions = mdp_.actions(),
          .discount = mdp_.discount(),
          .instances = instances_.data(),
          .starts = starts_.view(),
          .rules = rules_.data(),
          .mixtures = mixtures_.view()};
}

}  // namespace rollcast::simulate
