#include <rollcast/core/random_mdps.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/generate.hpp"
#include "model/checks.hpp"

namespace rollcast {

Family garnet(const GarnetOptions& options, const Instances& instances) {
  model::check_range("the number of states", options.states, 1, kMaxRows);
  model::check_range("the number of successors", options.successors, 1, options.states);
  return envs::generated(core::GarnetRule{options.states, options.successors},
                         {options.states, options.actions, options.successors}, instances);
}

Family dirichlet(const DirichletOptions& options, const Instances& instances) {
  return envs::generated(core::DirichletRule{options.states},
                         {.states = options.states,
                          .actions = options.actions,
                          .widest_row = options.states,
                          .horizon = 10,
                          .noise = 1},
                         instances);
}

}  // namespace rollcast
