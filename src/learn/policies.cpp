#include "learn/policies.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <rollcast/core/learning/rmax_agent.hpp>
#include <rollcast/error.hpp>

namespace rollcast::learning {
namespace {

/// Uniform over the actions that tie for the best.
void add_greedy_rules(const core::LearnerView& view, std::uint32_t run, detail::RuleList& list) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const std::uint32_t actions = view.sights.model.actions;
  std::vector<detail::Share> best;
  for (std::size_t cell = 0; cell < view.sights.cells; ++cell) {
    const std::uint32_t* const row = view.of(run) + cell * 4 * view.td.quads;
    float most = -kInfinity;
    std::size_t available = 0;
    best.clear();
    for (std::uint32_t action = 0; action < actions; ++action) {
      const float q = core::float_with_bits(row[action]);
      if (std::isnan(q) || q == kInfinity) {
        throw InvalidArgument(
            fmt::format("the values of run {} have overflowed float32; expected smaller rewards or "
                        "a smaller discount",
                        run));
      }
      if (q == -kInfinity) continue;
      ++available;
      if (q > most) best.clear();
      if (q >= most) best.push_back({action, 0});
      most = std::max(most, q);
    }
    if (best.size() == available) best.clear();
    for (detail::Share& share : best) share.probability = 1.0 / static_cast<double>(best.size());
    list.add(best);
  }
}

}  // namespace

Policy policy_of(const core::LearnerView& view, std::uint32_t run, const Mdp& alone) {
  const core::Sights& sights = view.sights;
  const std::uint32_t steps =
      view.plans ? std::max(view.rmax.horizon, 1U) : sights.cells / sights.count;
  detail::RuleList list;
  list.rules.reserve(std::size_t{steps} * sights.count);
  if (view.plans) {
    const core::RMaxAgent<std::uint32_t> agent(view, run, false);
    for (std::uint32_t step = 0; step < steps; ++step) {
      for (std::uint32_t sight = 0; sight < sights.count; ++sight) {
        list.rules.push_back(agent.begin({step * sights.per_step + sight, step, sight}).action);
      }
    }
  } else {
    add_greedy_rules(view, run, list);
  }
  return Policy::from_rules(alone, std::move(list),
                            {.steps = steps, .observes = alone.observations() > 0});
}

std::vector<float> q_values_of(const core::LearnerView& view, std::uint32_t runs) {
  if (view.plans) return {};
  const std::uint32_t actions = view.sights.model.actions;
  std::vector<float> values(std::size_t{runs} * view.sights.cells * actions);
  auto next = values.begin();
  for (std::uint32_t run = 0; run < runs; ++run) {
    for (std::size_t cell = 0; cell < view.sights.cells; ++cell) {
      const std::uint32_t* const row = view.of(run) + cell * 4 * view.td.quads;
      next = std::transform(row, row + actions, next, core::bits_as<float, std::uint32_t>);
    }
  }
  return values;
}

}  // namespace rollcast::learning
