#include "imitation/fitting.hpp"

#include <algorithm>

#include <rollcast/error.hpp>

namespace rollcast::imitation {

Examples examples_of(const Context& context, const Mdp& mdp, const DataSet& data,
                     std::uint32_t repeat) {
  return {context,
          mdp,
          repeat,
          data.per_step,
          std::ranges::equal_range(data.counts, repeat, {}, &LabelCount::repeat),
          std::ranges::equal_range(data.trajectories, repeat, {}, &Demonstration::repeat)};
}

Policy fit(const Learner& learner, const Examples& examples) {
  if (!learner.fit) throw InvalidArgument("the learner is empty; expected a function as its fit");
  Policy policy = learner.fit(examples);
  check_playable(examples.mdp, policy, examples.per_step);
  return policy;
}

void check_playable(const Mdp& mdp, const Policy& policy, bool per_step) {
  policy.check_fits(mdp);
  if (policy.shape().observes) {
    throw InvalidArgument("the learner's policy goes by observations; expected one over states");
  }
  if (policy.shape().steps > 1 && !per_step) {
    throw InvalidArgument(
        "the learner's policy is per step, and the labels are not; expected a learner that sets "
        "needs_steps");
  }
}

}  // namespace rollcast::imitation
