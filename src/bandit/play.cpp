#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include <rollcast/detail/engine.hpp>
#include <rollcast/play.hpp>

#include "bandit/agent_view.hpp"
#include "bandit/runs.hpp"
#include "model/checks.hpp"
#include "simulate/arrays.hpp"
#include "simulate/curve.hpp"
#include "simulate/division.hpp"

namespace rollcast {
namespace {

template <class T>
double mean_of(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

BanditHistory allocate_history(const bandit::Runs& runs, std::uint32_t rounds) {
  using enum core::AgentKind;
  const Context& context = runs.context();
  const detail::BanditLaunch& launch = runs.launch();
  const std::size_t size = std::size_t{rounds} * launch.who.envs;
  context.require_memory(6 * 4.0 * static_cast<double>(size), "the history");
  const core::AgentKind kind = launch.agent.kind;
  const bool samples =
      kind == kBetaThompson || kind == kGaussianThompson || kind == kLinearThompson;
  return {rounds,
          launch.who.envs,
          launch.who.first_replica,
          {context, launch.bandit.contexts > 1 ? size : 0},
          {context, size},
          {context, size},
          {context, size},
          {context, size},
          {context, samples ? 0 : size}};
}

detail::BanditRecord record_from(std::optional<BanditHistory>& history, std::uint32_t round) {
  if (!history) return {};
  const auto from = [first = round * history->runs](auto& buffer) {
    return buffer.size() > 0 ? buffer.data() + first : nullptr;
  };
  return {from(history->context), from(history->arm),           from(history->best_arm),
          from(history->reward),  from(history->pseudo_regret), from(history->propensity)};
}

std::uint64_t digest_of(const PlayResult& result, std::uint64_t first_run) {
  const std::size_t arms = result.pulls.size() / result.reward.size();
  std::uint64_t digest = 0;
  for (std::size_t run = 0; run < result.reward.size(); ++run) {
    std::uint64_t hash = core::absorb(1, first_run + run);
    for (const auto* sums : {&result.pseudo_regret, &result.realised_regret, &result.reward}) {
      hash = core::absorb(hash, core::bits_as<std::uint64_t>((*sums)[run]));
    }
    for (std::size_t arm = 0; arm < arms; ++arm)
      hash = core::absorb(hash, result.pulls[run * arms + arm]);
    digest += core::absorb(hash, 0);
  }
  return digest;
}

model::Hash hash_of(const Bandit& bandit, const core::AgentView& agent,
                    const PlayOptions& options) {
  return model::Hash()
      .add(bandit.arms, bandit.contexts, bandit.dimension, bandit.linear,
           bandit.deviation.value_or(-1))
      .add_all(bandit.sequence)
      .add_all(bandit.means)
      .add_all(bandit.features)
      .add_all(bandit.theta)
      .add(std::to_underlying(agent.kind), agent.explore, agent.scale, agent.initial)
      .add(options.runs, options.rounds, options.seed, options.first_run)
      .add_all(options.checkpoints);
}

PlayResult play_together(const Context& context, const Bandit& bandit, const Agent& agent,
                         const PlayOptions& options) {
  bandit.check();
  const core::AgentView view = bandit::view_of(agent, bandit);
  model::check_range("the number of rounds", options.rounds, 1, kMaxBanditRounds);
  const std::vector<std::uint32_t> checkpoints =
      simulate::checked_checkpoints(options.checkpoints, options.rounds, options.quantiles);
  const double cost = bandit::cost_of_pull(bandit, view);
  simulate::require_alike(context.ranks(), "bandit, agent or set of options",
                          [&] { return hash_of(bandit, view, options); });
  const simulate::Division division(context.ranks(), 1, options.runs);
  const Portion& own = division.own();
  const auto count = static_cast<double>(own.replicas);
  const Context chosen = context.for_work(cost * options.rounds, count);
  bandit::Runs runs(chosen, bandit, view,
                    {own.replicas, options.seed, options.first_run + own.first_replica});
  PlayResult result{.quantiles = options.quantiles, .backend = chosen.backend()};
  if (options.record && !own.spare) result.history = allocate_history(runs, options.rounds);
  Buffer<std::uint32_t> pulls(chosen, own.replicas * bandit.arms);

  // A few runs take as long as would fill the lanes, or the GPU.
  const double busy = std::max(count, chosen.backend() == Backend::kCuda ? 65'536.0 : 32.0);
  const auto rounds_per_launch = static_cast<std::uint32_t>(std::clamp(
      static_cast<double>(chosen.engine()->work_per_launch()) / (cost * busy), 1.0, 1e9));
  double best_pulls = 0;
  for (const std::uint32_t checkpoint : checkpoints) {
    const std::uint32_t since = checkpoint - runs.round();
    while (runs.round() < checkpoint) {
      if (runs.round() > 0) chosen.report(static_cast<double>(runs.round()) / options.rounds);
      const std::uint32_t rounds = std::min(rounds_per_launch, checkpoint - runs.round());
      runs.advance(rounds, record_from(result.history, runs.round()),
                   {.pulls = runs.round() + rounds == options.rounds ? pulls.data() : nullptr});
    }
    BanditTotals totals = runs.totals();
    std::ranges::transform(totals.best_reward, totals.reward, totals.best_reward.begin(),
                           std::minus{});
    result.pseudo_regret = division.join(std::move(totals.pseudo_regret));
    result.realised_regret = division.join(std::move(totals.best_reward));
    result.reward = division.join(std::move(totals.reward));
    const double before =
        std::exchange(best_pulls, mean_of(division.join(std::move(totals.best_pulls))));
    result.curve.push_back({checkpoint,
                            simulate::summarize(result.pseudo_regret, options.quantiles),
                            simulate::summarize(result.realised_regret, options.quantiles),
                            mean_of(result.reward), std::min((best_pulls - before) / since, 1.0)});
  }
  result.pulls = division.join(simulate::download(chosen, pulls.data(), pulls.size()));
  result.digest = digest_of(result, options.first_run);
  return result;
}

}  // namespace

BanditHistory BanditHistory::to_host() const {
  return {rounds,
          runs,
          first_run,
          context.to_host(),
          arm.to_host(),
          best_arm.to_host(),
          reward.to_host(),
          pseudo_regret.to_host(),
          propensity.to_host()};
}

PlayResult play(const Context& context, const Bandit& bandit, const Agent& agent,
                const PlayOptions& options) {
  return context.ranks().together([&] { return play_together(context, bandit, agent, options); });
}

}  // namespace rollcast
