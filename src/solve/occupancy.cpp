#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <rollcast/core/occupancy_task.hpp>
#include <rollcast/occupancy.hpp>

#include "cpu/parallel.hpp"
#include "model/policy_copy.hpp"
#include "solve/chain_visits.hpp"
#include "solve/inflows.hpp"
#include "solve/mirror.hpp"
#include "solve/observed.hpp"
#include "solve/request.hpp"
#include "solve/run_task.hpp"
#include "solve/verdict.hpp"

namespace rollcast {
namespace {

std::vector<core::VisitAccuracy> sweep(const Context& context, const Mdp& mdp, const Policy& policy,
                                       const core::Objective& objective, Occupancy& result) {
  const exact::Effort effort = exact::guess_effort(mdp);
  const Context chosen = exact::context_for(context, mdp, effort.sweeps);
  const bool gathers = exact::team_for(chosen, mdp.instances(), effort) != exact::Team::kThread;
  const exact::InflowIndex inflows =
      gathers ? exact::InflowIndex(chosen, mdp, policy) : exact::InflowIndex();
  const model::PolicyCopy rules(chosen, policy.view());
  exact::Mirror<double> visits(chosen, result.visits);
  const core::OccupancyTask task{.model = mdp.view(chosen),
                                 .objective = objective,
                                 .policy = rules.view(),
                                 .inflows = inflows.view(),
                                 .per_step = result.steps > 1,
                                 .visits = visits.data()};
  std::vector<core::VisitAccuracy> accuracy = exact::TaskRunner(chosen, task, effort).run();
  visits.download();
  result.backend = chosen.backend();
  return accuracy;
}

/// By sweeps where they apply, and on the graph where they fall short.
Occupancy occupancy_of_states(const Context& context, const Mdp& mdp, const Policy& policy,
                              const OccupancyOptions& options) {
  const core::Objective objective = exact::checked_objective(mdp, {options.tolerance});
  Occupancy result{.instances = mdp.instances(),
                   .steps = options.per_step ? objective.horizon : 1,
                   .states = mdp.states(),
                   .backend = exact::host_backend(context)};
  result.visits.resize(std::size_t{result.instances} * result.steps * result.states);
  std::vector<core::VisitAccuracy> accuracy =
      exact::can_sweep(mdp)
          ? sweep(context, mdp, policy, objective, result)
          : std::vector(mdp.instances(), core::VisitAccuracy{.error = core::kUnbounded});

  std::vector<std::uint32_t> left;
  for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
    if (!accuracy[instance].meets(options.tolerance)) left.push_back(instance);
  }
  cpu::parallel_for(context.threads(), left.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
    core::VisitAccuracy& found = accuracy[left[i]];
    if (objective.horizon == 0) {
      const std::size_t first = std::size_t{left[i]} * result.states;
      found = exact::count_visits(mdp, policy, left[i],
                                  std::span(result.visits).subspan(first, result.states));
    }
    if (found.meets(options.tolerance)) return;
    exact::refuse_bound(mdp, left[i], found.error, found.total, options.tolerance);
  });
  for (const core::VisitAccuracy& found : accuracy) {
    result.error_bound = std::max(result.error_bound, found.error);
  }
  return result;
}

/// Turns the visits of (state, observation) pairs into those of states. The error bound has room
/// for the one rounding in each sum.
void add_up_observations(Occupancy& result, std::uint32_t observations) {
  std::vector<double> visits(result.visits.size() / observations);
  for (std::size_t place = 0; place < visits.size(); ++place) {
    core::LongSum sum;
    for (std::size_t i = 0; i < observations; ++i) sum.add(result.visits[place * observations + i]);
    visits[place] = sum.value();
  }
  result.visits = std::move(visits);
  result.states /= observations;
}

}  // namespace

double Occupancy::of(std::uint32_t state, At at) const {
  return visits[exact::checked_place({instances, steps, states}, state, at)];
}

Occupancy occupancy(const Context& context, const Mdp& mdp, const Policy& policy,
                    const OccupancyOptions& options) {
  if (options.per_step && !mdp.horizon()) {
    throw InvalidArgument("occupancy per step needs a horizon, and the model has none");
  }
  const exact::Markov markov(mdp, policy);
  Occupancy result = occupancy_of_states(context, markov.mdp, markov.policy, options);
  if (markov.observations > 0) add_up_observations(result, markov.observations);
  return result;
}

}  // namespace rollcast
