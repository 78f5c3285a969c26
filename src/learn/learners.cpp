#include "learn/learners.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <rollcast/detail/engine.hpp>
#include <rollcast/error.hpp>

#include "simulate/episodes.hpp"

namespace rollcast::learning {

double cost_of_step(const core::LearnerView& view) {
  return view.plans ? 32 : 2 + 2.0 * view.td.quads;
}

Learners::Learners(const Context& context, const Mdp& mdp, const core::LearnerView& view,
                   const BatchOptions& runs, bool counts_episodes)
    : context_(context),
      mdp_(mdp),
      batch_(context, mdp, runs),
      dynamics_(simulate::PackedDynamics::for_given_actions(context, mdp)),
      memory_(context, runs.envs * view.words),
      intents_(context, 2 * runs.envs) {
  memory_.zero();
  // A few runs take as long as would fill the lanes, or the GPU.
  const double busy = std::max(static_cast<double>(runs.envs),
                               context.backend() == Backend::kCuda ? 65'536.0 : 32.0);
  const double steps =
      static_cast<double>(context.engine()->work_per_launch()) / (cost_of_step(view) * busy);
  launch_ = {
      .dynamics = dynamics_.view(),
      .batch = batch_.view(),
      .learner = view,
      .key = core::PhiloxKey::from_seed(runs.seed),
      .action = intents_.data(),
      .propensity = intents_.data() + runs.envs,
      .starts = true,
      .blocks = static_cast<std::uint32_t>(std::clamp(steps / core::kStepsPerBlock, 64.0, 0x1p18)),
      .counts_episodes = counts_episodes};
  launch_.learner.sights.model = mdp.view(context);
  launch_.learner.memory = memory_.data();
}

void Learners::record_to(LearningHistory& history) {
  launch_.record = simulate::record_view(history.steps, context_, mdp_, batch().envs);
  launch_.recorded_propensity = history.propensity.data();
}

core::Totals Learners::run_to(std::uint32_t time, std::uint32_t budget) {
  const bool by_episodes = launch_.counts_episodes;
  launch_.stop_steps = by_episodes ? kMaxLearningSteps : time;
  launch_.stop_episodes = by_episodes ? time : ~0U;
  for (std::uint64_t steps_before = 0;;) {
    context_.engine()->run(launch_);
    launch_.starts = false;
    const core::Totals totals = context_.engine()->summarize(batch());
    const std::uint64_t done = by_episodes ? totals.episodes : totals.steps;
    context_.report(static_cast<double>(done) / batch().envs / budget);
    if (done == std::uint64_t{time} * batch().envs) return totals;
    if (by_episodes) check_episodes_end(totals, steps_before);
    steps_before = totals.steps;
  }
}

core::LearnerView Learners::on_host() {
  core::LearnerView view = launch_.learner;
  view.sights.model = mdp_.view();
  if (memory_.on_host()) return view;
  host_copy_ = {};
  host_copy_ = memory_.to_host();
  view.memory = host_copy_.data();
  return view;
}

/// Nothing can be proved of an agent that learns, so an episode that it keeps going is given up on.
void Learners::check_episodes_end(const core::Totals& totals, std::uint64_t steps_before) const {
  constexpr std::uint32_t kLongest = 1U << 20;
  if (totals.steps == steps_before) {
    throw InvalidArgument(
        fmt::format("a run has taken {} steps; expected fewer episodes", kMaxLearningSteps));
  }
  if (simulate::cuts_episodes(mdp_) ||
      context_.engine()->largest(batch().age, batch().envs) < kLongest)
    return;
  throw InvalidArgument(fmt::format(
      "an episode has not ended in {} steps; expected a horizon, a discount or a number of steps",
      kLongest));
}

}  // namespace rollcast::learning
