#include <rollcast/detail/rule_list.hpp>

#include "model/checks.hpp"

namespace rollcast::detail {

void RuleList::add(std::span<const Share> shares) {
  if (shares.size() <= 1) {
    rules.push_back(shares.empty() ? core::kUniformRule : shares.front().action);
    return;
  }
  for (const Share& share : shares) {
    mixture_action.push_back(share.action);
    mixture_probability.push_back(share.probability);
  }
  close_mixture();
}

void RuleList::add_copy(const core::PolicyView& from, std::uint32_t rule) {
  if (rule < core::kMixtureBit || rule == core::kUniformRule) return rules.push_back(rule);
  const std::uint32_t* edges = from.mixture_begin + (rule - core::kMixtureBit);
  mixture_action.insert(mixture_action.end(), from.mixture_action + edges[0],
                        from.mixture_action + edges[1]);
  mixture_probability.insert(mixture_probability.end(), from.mixture_probability + edges[0],
                             from.mixture_probability + edges[1]);
  close_mixture();
}

void RuleList::add_table(const core::PolicyView& from, std::uint32_t table, std::uint32_t steps,
                         std::uint32_t states) {
  for (std::uint32_t step = 0; step < steps; ++step) {
    for (std::uint32_t state = 0; state < states; ++state) {
      add_copy(from, from.rule(table, step, state));
    }
  }
}

core::PolicyView RuleList::view(std::uint32_t tables, std::uint32_t steps,
                                std::uint32_t states) const {
  return {.tables = tables,
          .steps = steps,
          .states = states,
          .rules = rules.data(),
          .mixtures = static_cast<std::uint32_t>(mixture_begin.size() - 1),
          .mixture_begin = mixture_begin.data(),
          .mixture_action = mixture_action.data(),
          .mixture_probability = mixture_probability.data()};
}

void RuleList::close_mixture() {
  model::check_range("the size of the policy", mixture_action.size(), 1, core::kMixtureBit);
  rules.push_back(core::kMixtureBit | static_cast<std::uint32_t>(mixture_begin.size() - 1));
  mixture_begin.push_back(static_cast<std::uint32_t>(mixture_action.size()));
}

}  // namespace rollcast::detail
