#include <utility>

#include <fmt/core.h>

#include <rollcast/error.hpp>
#include <rollcast/io.hpp>

namespace rollcast {
namespace {

double propensity(const core::ModelView& model, const core::PolicyView& policy, At at,
                  const Transition& taken) {
  double found = 0;
  policy.for_each_action(policy.rule(at.instance, at.step, taken.state), model,
                         model.first_row(at.instance, at.step, taken.state),
                         [&](std::uint32_t action, double probability) {
                           if (action == taken.action) found = probability;
                         });
  return found;
}

}  // namespace

LogWriter::LogWriter(const std::filesystem::path& path, Mdp mdp, Policy policy)
    : table_(path, {"episode", "step", "state", "action", "reward", "next_state", "terminated",
                    "truncated", "propensity", "env"}),
      mdp_(std::move(mdp)),
      policy_(std::move(policy)) {
  policy_.check_fits(mdp_);
}

void LogWriter::append(const Trajectories& steps) {
  if (under_way_.empty()) under_way_.resize(steps.envs);
  if (steps.envs != under_way_.size()) {
    throw InvalidArgument(fmt::format("the steps are of {} environments; expected {}, as before",
                                      steps.envs, under_way_.size()));
  }
  if (steps.reward.on_host()) {
    append_from_host(steps);
  } else {
    append_from_host(steps.to_host());
  }
}

void LogWriter::append_from_host(const Trajectories& steps) {
  const core::ModelView model = mdp_.view();
  const core::PolicyView policy = policy_.view();
  const Names& states = mdp_.state_names();
  for (std::uint64_t step = 0; step < steps.steps; ++step) {
    for (std::uint64_t env = 0; env < steps.envs; ++env) {
      Episode& episode = under_way_[env];
      if (episode.step == 0) episode.number = begun_++;
      const Transition taken = steps.at(step, env);
      const At at{episode.step, static_cast<std::uint32_t>(env * model.instances / steps.envs)};
      table_.row(episode.number, episode.step, states[taken.state],
                 mdp_.action_names()[taken.action], taken.reward, states[taken.next_state],
                 taken.terminated, taken.truncated, propensity(model, policy, at, taken), env);
      episode.step = taken.terminated || taken.truncated ? 0 : episode.step + 1;
    }
  }
}

}  // namespace rollcast
