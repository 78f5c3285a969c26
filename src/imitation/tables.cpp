#include "imitation/tables.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <rollcast/detail/model_data.hpp>

#include "imitation/cells.hpp"

namespace rollcast::imitation {

std::uint32_t steps_of(const Mdp& mdp, std::span<const Policy> policies) {
  const auto per_step = [](const Policy& policy) { return policy.shape().steps > 1; };
  return std::ranges::any_of(policies, per_step) ? mdp.horizon().value_or(1) : 1;
}

Policy mix(const Mdp& mdp, const Policy& main, const Policy& other, double weight) {
  if (weight == 0 || weight == 1) return weight == 0 ? main : other;
  // A uniform rule is spelled out, so it must be told apart wherever the available actions differ.
  const bool varies = !mdp.data().info().complete;
  Cells cells(mdp, steps_of(mdp, std::array{main, other}) > 1 || (varies && mdp.steps() > 1));
  if (!varies) cells.instances = std::max(main.shape().instances, other.shape().instances);

  const core::ModelView model = mdp.view();
  detail::RuleList list;
  std::vector<detail::Share> shares;
  for (std::uint32_t cell = 0; cell < cells.size(); ++cell) {
    const auto [step, instance] = cells.at(cell);
    shares.clear();
    for (const auto& [policy, scale] :
         {std::pair(main.view(), 1 - weight), {other.view(), weight}}) {
      const auto before = std::ssize(shares);
      policy.for_each_action(
          policy.rule(instance, step, cells.state(cell)), model,
          model.first_row(instance, step, cells.state(cell)),
          [&](std::uint32_t action, double p) { shares.push_back({action, scale * p}); });
      std::ranges::inplace_merge(shares, shares.begin() + before, {}, &detail::Share::action);
    }
    for (std::size_t i = 1; i < shares.size(); ++i) {
      if (shares[i].action != shares[i - 1].action) continue;
      shares[i].probability += std::exchange(shares[i - 1].probability, 0);
    }
    std::erase_if(shares, [](const detail::Share& share) { return share.probability == 0; });
    list.add(shares);
  }
  return Policy::from_rules(mdp, std::move(list), {cells.steps, cells.instances});
}

Policy splice(const Mdp& mdp, std::span<const Policy> policies) {
  const auto is_first = [&](const Policy& policy) {
    return &policy.rules() == &policies[0].rules();
  };
  if (std::ranges::all_of(policies, is_first)) return policies.front();
  const std::uint32_t steps = steps_of(mdp, policies);
  detail::RuleList list;
  for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
    list.add_table(policies[instance].view(), instance, steps, mdp.states());
  }
  return Policy::from_rules(mdp, std::move(list), {steps, mdp.instances()});
}

}  // namespace rollcast::imitation
