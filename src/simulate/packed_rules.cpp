#include "simulate/packed_rules.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include <rollcast/core/alias_sources.hpp>
#include <rollcast/core/packing.hpp>

#include "backend/for_each.hpp"
#include "model/availability.hpp"
#include "model/checks.hpp"
#include "model/policy_copy.hpp"

namespace rollcast::simulate {

PackedRules::PackedRules(const Context& context, const Mdp& mdp, const core::PolicyView& policy) {
  constexpr std::size_t kRulesAtATime = 1U << 14;
  const core::ModelView model = mdp.view(context);
  const model::PolicyCopy copy(context, policy);
  const core::PolicyView& source = copy.view();
  // A typical state's uniform rule serves everywhere. Otherwise each state has its own.
  const std::optional<std::uint32_t> typical = model::typical_state(mdp);
  const std::uint32_t tables = typical ? source.tables : std::max(source.tables, model.instances);
  const bool by_step = source.steps > 1 || (!typical && model.steps > 1);
  const std::uint32_t steps = by_step ? mdp.horizon().value_or(1) : 1;
  const std::uint32_t states = source.states;
  const std::uint64_t size = std::uint64_t{tables} * steps * states;
  model::check_range("the size of the policy", size, 1, std::numeric_limits<std::uint32_t>::max());

  rules = Buffer<std::uint32_t>(context, size);
  per_table = tables > 1 ? steps * states : 0;
  per_step = steps > 1 ? states : 0;
  backend::for_each(context, static_cast<std::uint32_t>(size), kRulesAtATime,
                    core::WriteRules{model, source, steps, typical.has_value(), rules.data()});

  if (context.engine()->largest(rules.data(), size) < core::kMixtureBit) return;
  const std::uint32_t uniform = typical ? 1 : model.instances * model.steps * model.states;
  mixtures = AliasTable(context, core::MixtureSource{model, source, typical.value_or(0), uniform});
}

}  // namespace rollcast::simulate
