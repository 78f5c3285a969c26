#include <rollcast/clone.hpp>

#include "imitation/arena.hpp"
#include "imitation/fitting.hpp"
#include "imitation/labels.hpp"

namespace rollcast {

DaggerResult clone(const Context& context, const Environment& environment, const Expert& expert,
                   const CloneOptions& options) {
  return dagger(
      context, environment, expert,
      {.rounds = 1,
       .envs = imitation::Plan::of_episodes(environment.tables(), options.episodes).who.envs,
       .episodes = options.episodes,
       .beta = constant_beta(1),
       .learner = options.learner,
       .repeats = options.repeats,
       .first_repeat = options.first_repeat,
       .seed = options.seed,
       .keep_trajectories = options.keep_trajectories,
       .max_queries = options.max_queries,
       .test_episodes = options.test_episodes,
       .diagnostics = options.diagnostics,
       .exact = options.exact});
}

DaggerResult clone(const Context& context, const Fused& expert, const CloneOptions& options) {
  return clone(context, expert.erased, Policy::uniform(), options);
}

Policy clone(const Context& context, const Mdp& mdp, DataSet data, const Learner& learner) {
  for (LabelCount& entry : data.counts) entry.repeat = 0;
  for (Demonstration& entry : data.trajectories) entry.repeat = 0;
  imitation::tidy(data, mdp, {data.per_step || learner.needs_steps, 1});
  imitation::require_labels(data);
  if (data.counts.empty()) throw InvalidArgument("the data set is empty; expected labels");
  return imitation::fit(learner, imitation::examples_of(context, mdp, data, 0));
}

}  // namespace rollcast
