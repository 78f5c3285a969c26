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
#include "simulate/division.hpp"
#include "simulate/episodes.hpp"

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

/// [run]
struct Verdicts {
  std::vector<Policy> policies;
  std::vector<double> values;
};

/// Updates the policy and the value of each run whose policy has changed.
void judge(const Context& context, const Mdp& mdp, const core::LearnerView& view,
           const SolveOptions& exact, bool is_first, Verdicts& result) {
  const std::size_t runs = result.values.size();
  const std::size_t replicas = runs / mdp.instances();
  const std::size_t grain = std::clamp<std::size_t>(runs / 16 / context.threads(), 1, 64);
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

LearningHistory allocate_history(const Context& context, const Mdp& mdp, const Portion& runs,
                                 std::uint32_t steps) {
  const double size = static_cast<double>(runs.envs()) * steps;
  context.require_memory(size * (Trajectories::transition_bytes(mdp) + 4), "the history");
  return {Trajectories::allocate(context, mdp, steps, runs.envs()),
          {context, runs.envs() * steps},
          runs};
}

void check(const Ranks& ranks, const Mdp& mdp, const OnlineAgent& agent,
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
  require_alike(ranks, mdp);
  simulate::require_alike(ranks, "agent or set of options", [&] {
    const core::LearnerView view = learning::view_of(agent, mdp, budget);
    model::Hash hash;
    for (const core::ScheduleView& rate : {view.td.step_size, view.td.epsilon})
      hash.add(rate.first, rate.change, rate.per_time);
    return hash.add(agent.index(), view.discount, view.words, view.td.power, view.td.initial)
        .add(view.rmax.visits, view.rmax.max_reward)
        .add(options.runs, budget, options.episodes.has_value(), options.seed, options.first_run)
        .add_all(options.checkpoints);
  });
}

LearnResult learn_together(const Context& context, const Mdp& whole, const OnlineAgent& agent,
                           const LearnOptions& options) {
  check(context.ranks(), whole, agent, options);
  const std::uint32_t budget = options.episodes.value_or(options.steps);
  const auto checkpoints =
      simulate::checked_checkpoints(options.checkpoints, budget, options.quantiles);
  const auto division = simulate::Division::of(context.ranks(), whole, options.runs);
  const Portion& own = division.own();
  const Mdp mdp = division.part_of(whole).tables();
  const core::LearnerView view = learning::view_of(agent, mdp, budget);
  const auto runs = static_cast<double>(options.runs);
  const auto own_runs = static_cast<double>(own.envs());
  const double steps = budget * (options.episodes ? simulate::guess_episode_length(mdp) : 1);
  const Context chosen = context.for_work(steps * learning::cost_of_step(view), own_runs);
  // The host also holds a copy of the values, and the policies.
  chosen.require_memory(own_runs * 4 * view.words, "the runs' tables");
  Context::reference().require_memory(runs * (10.0 * view.words + 512),
                                      "the runs' tables and policies");

  LearnResult result{.quantiles = options.quantiles,
                     .counts_episodes = options.episodes.has_value(),
                     .optimal_value = solve(context.without_progress(), whole, options.exact).value,
                     .backend = chosen.backend()};
  if (options.record && !own.spare)
    result.history = allocate_history(chosen, mdp, own, options.steps);
  learning::Learners learners(chosen, mdp, view,
                              {own.envs(), options.seed, options.first_run + own.first_replica},
                              result.counts_episodes);
  if (result.history) learners.record_to(*result.history);

  Verdicts verdicts{std::vector(own.envs(), Policy::uniform()), std::vector<double>(own.envs())};
  Earnings before(own.envs());
  for (const std::uint32_t time : checkpoints) {
    const core::Totals played = learners.run_to(time, budget);
    const core::LearnerView learned = learners.on_host();
    judge(chosen, mdp, learned, options.exact, result.curve.empty(), verdicts);
    const Statistics totals =
        division.sum({.steps = played.steps, .episodes = played.episodes, .digest = played.digest});
    result.values = division.join(verdicts.values);
    Earnings now(chosen, learners.batch());
    const auto endless =
        std::ranges::count_if(result.values, [](double value) { return std::isnan(value); });
    result.curve.push_back(
        {time, simulate::summarize(result.values, options.quantiles),
         static_cast<std::uint64_t>(endless),
         simulate::summarize(division.join(now.means_since(before)), options.quantiles),
         static_cast<double>(totals.steps) / runs, static_cast<double>(totals.episodes) / runs});
    before = std::move(now);
    result.steps = totals.steps;
    result.digest = totals.digest;
    if (time == budget)
      result.q_values = division.join(learning::q_values_of(learned, learners.batch().envs));
  }
  result.policies = division.join(std::move(verdicts.policies));
  result.mean_return = simulate::summarize(division.join(before.means_since(Earnings(own.envs()))),
                                           options.quantiles);
  return result;
}

}  // namespace

LearnResult learn(const Context& context, const Mdp& mdp, const OnlineAgent& agent,
                  const LearnOptions& options) {
  return context.ranks().together([&] { return learn_together(context, mdp, agent, options); });
}

}  // namespace rollcast
