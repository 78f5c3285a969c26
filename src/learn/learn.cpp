#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <rollcast/learn.hpp>

#include "cpu/parallel.hpp"
#include "learn/learner_view.hpp"
#include "learn/learners.hpp"
#include "learn/policies.hpp"
#include "model/checks.hpp"
#include "simulate/arrays.hpp"
#include "simulate/curve.hpp"

namespace rollcast {
namespace {

/// The episodes that each run has ended, and the sum of their returns.
struct Earnings {
  std::vector<double> sums;
  std::vector<std::uint64_t> episodes;

  explicit Earnings(std::size_t runs) : sums(runs), episodes(runs) {}
  Earnings(const Context& context, const core::BatchView& batch)
      : sums(simulate::download(context, batch.sum, batch.envs)),
        episodes(simulate::download(context, batch.episodes, batch.envs)) {}

  /// [run]; NaN if it has ended none since.
  [[nodiscard]] std::vector<double> means_since(const Earnings& before) const {
    std::vector<double> means(sums.size());
    for (std::size_t run = 0; run < means.size(); ++run) {
      means[run] = (sums[run] - before.sums[run]) /
                   static_cast<double>(episodes[run] - before.episodes[run]);
    }
    return means;
  }
};

/// Updates the policy and the value of each run whose policy has changed.
void judge(const Context& context, const Mdp& mdp, const core::LearnerView& view,
           const SolveOptions& exact, LearnResult& result) {
  const std::size_t runs = result.values.size();
  const std::size_t replicas = runs / mdp.instances();
  const std::size_t grain = std::clamp<std::size_t>(runs / 16 / context.threads(), 1, 64);
  const bool is_first = result.curve.empty();
  cpu::parallel_for(context.threads(), runs, grain, [&](std::size_t begin, std::size_t end) {
    const Context own = Context::cpu(1);
    Mdp alone = mdp;
    for (std::size_t run = begin; run < end; ++run) {
      if (run == begin || run % replicas == 0)
        alone = mdp.slice(static_cast<std::uint32_t>(run / replicas));
      Policy policy = learning::policy_of(view, static_cast<std::uint32_t>(run), alone);
      if (!is_first && policy == result.policies[run]) continue;
      try {
        result.values[run] = evaluate(own, alone, policy, exact).value;
      } catch (const EndlessEpisode&) {
        result.values[run] = std::numeric_limits<double>::quiet_NaN();
      }
      result.policies[run] = std::move(policy);
    }
  });
}

LearningHistory allocate_history(const Context& context, const Mdp& mdp,
                                 const LearnOptions& options) {
  const double size = static_cast<double>(options.runs) * options.steps;
  context.require_memory(size * (Trajectories::transition_bytes(mdp) + 4), "the history");
  return {Trajectories::allocate(context, mdp, options.steps, options.runs),
          {context, options.runs * options.steps}};
}

}  // namespace

LearnResult learn(const Context& context, const Mdp& mdp, const OnlineAgent& agent,
                  const LearnOptions& options) {
  const std::uint32_t budget = options.episodes.value_or(options.steps);
  simulate::check_shared_equally("runs", options.runs, kMaxEnvs, mdp);
  model::check_range("the first run", options.first_run, 0, core::kMaxIdentity - options.runs);
  model::check_range(options.episodes ? "the number of episodes" : "the number of steps", budget, 1,
                     kMaxLearningSteps);
  if (options.record && options.episodes) {
    throw InvalidArgument(
        "a history has as many steps for each run; expected a number of steps, not of episodes");
  }
  const auto checkpoints =
      simulate::checked_checkpoints(options.checkpoints, budget, options.quantiles);
  const core::LearnerView view = learning::view_of(agent, mdp, budget);
  const auto runs = static_cast<double>(options.runs);
  const double steps = budget * (options.episodes ? simulate::guess_episode_length(mdp) : 1);
  const Context chosen = context.for_work(steps * learning::cost_of_step(view), runs);
  // The host also holds a copy of the values, and the policies.
  chosen.require_memory(runs * 4 * view.words, "the runs' tables");
  Context::reference().require_memory(runs * (10.0 * view.words + 512),
                                      "the runs' tables and policies");

  LearnResult result{.quantiles = options.quantiles,
                     .counts_episodes = options.episodes.has_value(),
                     .optimal_value = solve(context.without_progress(), mdp, options.exact).value,
                     .policies = std::vector(options.runs, Policy::uniform()),
                     .values = std::vector<double>(options.runs),
                     .backend = chosen.backend()};
  if (options.record) result.history = allocate_history(chosen, mdp, options);
  learning::Learners learners(chosen, mdp, view, options);
  if (result.history) learners.record_to(*result.history);

  Earnings before(options.runs);
  for (const std::uint32_t time : checkpoints) {
    const core::Totals totals = learners.run_to(time, budget);
    const core::LearnerView learned = learners.on_host();
    judge(chosen, mdp, learned, options.exact, result);
    Earnings now(chosen, learners.batch());
    const auto endless =
        std::ranges::count_if(result.values, [](double value) { return std::isnan(value); });
    result.curve.push_back({time, simulate::summarize(result.values, options.quantiles),
                            static_cast<std::uint64_t>(endless),
                            simulate::summarize(now.means_since(before), options.quantiles),
                            static_cast<double>(totals.steps) / runs,
                            static_cast<double>(totals.episodes) / runs});
    before = std::move(now);
    result.steps = totals.steps;
    result.digest = totals.digest;
    if (time == budget) result.q_values = learning::q_values_of(learned, learners.batch().envs);
  }
  result.mean_return =
      simulate::summarize(before.means_since(Earnings(options.runs)), options.quantiles);
  return result;
}

}  // namespace rollcast
