#include "solve/inflows.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <rollcast/detail/engine.hpp>

#include "cpu/parallel.hpp"
#include "solve/request.hpp"

namespace rollcast::exact {
namespace {

/// Calls `visit(place, row, probability)` for each inflow, in the model's order at each place of
/// core::Inflows::begin. A thread takes whole tables or, if they are few, a share of their places.
template <class Visit>
void for_each_inflow(unsigned threads, const Mdp& mdp, const Policy& policy, const Visit& visit) {
  const core::ModelView model = mdp.view();
  const core::PolicyView rules = policy.view();
  const std::size_t tables = std::size_t{model.instances} * model.steps;
  const std::size_t shares = threads / tables > 1 ? threads / tables : 1;
  const std::size_t share_size = (model.states + shares - 1) / shares;
  cpu::parallel_for(threads, tables * shares, 1, [&](std::size_t piece, std::size_t /*end*/) {
    const std::size_t table = piece / shares;
    const At at{.step = static_cast<std::uint32_t>(table % model.steps),
                .instance = static_cast<std::uint32_t>(table / model.steps)};
    if (at.step >= mdp.horizon().value_or(1)) return;
    const std::size_t lowest = piece % shares * share_size;
    for (std::uint32_t state = 0; state < model.states; ++state) {
      const std::size_t first = model.first_row(at.instance, at.step, state);
      const auto visit_row = [&](std::uint32_t action, double /*share*/) {
        const core::Range outcomes = model.outcomes(first + action);
        for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
          if (model.terminal(i) || model.entry[i] - lowest >= share_size) continue;
          visit(table * model.states + model.entry[i], state * model.actions + action,
                model.probability[i]);
        }
      };
      rules.for_each_action(covering_rule(model, rules, state, at), model, first, visit_row);
    }
  });
}

}  // namespace

InflowIndex::InflowIndex(const Context& context, const Mdp& mdp, const Policy& policy) {
  const Context host = Context::cpu(context.threads());
  // A counting sort. Each place's offset is kept one further on, where filling it ends the place.
  const std::size_t places = std::size_t{mdp.instances()} * mdp.steps() * mdp.states();
  Buffer<std::uint32_t> begin(host, places + 1);
  begin.zero();
  std::uint32_t* next = begin.data() + 1;
  for_each_inflow(host.threads(), mdp, policy,
                  [=](std::size_t place, std::uint32_t, double) { ++next[place]; });
  const std::size_t count = host.engine()->sizes_to_offsets(next, places);
  Buffer<std::uint32_t> rows(host, count + core::Inflows::kAhead);
  std::fill_n(rows.data() + count, core::Inflows::kAhead, 0);
  Buffer<double> probabilities(host, count);
  for_each_inflow(host.threads(), mdp, policy,
                  [&](std::size_t place, std::uint32_t row, double probability) {
                    rows.data()[next[place]] = row;
                    probabilities.data()[next[place]++] = probability;
                  });
  begin_ = std::move(begin).moved_to(context);
  row_ = std::move(rows).moved_to(context);
  probability_ = std::move(probabilities).moved_to(context);
}

}  // namespace rollcast::exact
