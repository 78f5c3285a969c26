#include <rollcast/core/random_mdps.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/generate.hpp"
#include "model/checks.hpp"

namespace rollcast {

Family garnet(const GarnetOptions& options, const Instances& instances) {
  model::check_range("the number of states", options.states, 1, kMaxRows);
  model::check_range("the number of successors", options.successors, 1, options.states);
  const core::GarnetRule rule{options.states, options.successors};
  return envs::generated({options.states, options.actions, options.successors}, instances,
                         [rule](envs::Draft& draft) { return draft.fill(rule); });
}

Family dirichlet(const DirichletOptions& options, const Instances& instances) {
  const envs::Blueprint blueprint{.states = options.states,
                                  .actions = options.actions,
                                  .widest_row = options.states,
                                  .horizon = 10,
                                  .noise = 1};
  const core::DirichletRule rule{options.states};
  return envs::generated(blueprint, instances,
                         [rule](envs::Draft& draft) { return draft.fill(rule); });
}

}  // namespace rollcast
