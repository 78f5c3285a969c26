#include "imitation/arena.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "imitation/tables.hpp"
#include "model/checks.hpp"
#include "simulate/arrays.hpp"
#include "simulate/episodes.hpp"

namespace rollcast::imitation {

Plan Plan::of_episodes(const Mdp& mdp, std::uint64_t episodes, std::optional<std::uint64_t> envs) {
  simulate::check_shared_equally("episodes", episodes, simulate::kMaxEpisodes, mdp);
  const std::uint64_t each = episodes / mdp.instances();
  const core::Population who =
      simulate::populate(mdp, envs.value_or(simulate::replicas_for(each) * mdp.instances()), 0);
  model::check_range("the number of episodes", episodes, who.envs, std::uint64_t{who.envs} << 31);
  return {who,
          {static_cast<std::uint32_t>(each / who.replicas),
           static_cast<std::uint32_t>(each % who.replicas)}};
}

Arena::Arena(const Context& context, const Mdp& mdp, Plan plan)
    : context_(context), mdp_(mdp), plan_(std::move(plan)), dynamics_(context, mdp) {}

Arena Arena::for_instance(const Mdp& alone) const {
  Plan plan = plan_;
  plan.who.envs = plan.who.replicas;
  plan.who.instances = 1;
  plan.who.first_instance = alone.first_instance();
  return {context_, alone, plan};
}

void Arena::for_each_heat(std::span<const Policy> policies, Round round,
                          const std::function<void(const Heat&)>& play) {
  // Each of these takes a few hundred megabytes.
  constexpr std::uint64_t kMostEnvs = 1U << 22;
  constexpr std::uint64_t kMostCounters = 1U << 24;
  constexpr std::uint64_t kMostFoldedOutcomes = 1U << 23;
  const std::uint64_t rules =
      std::uint64_t{mdp_.instances()} * steps_of(mdp_, policies) * mdp_.states();
  std::uint64_t most =
      std::min(kMostEnvs / plan_.who.envs, kMostCounters / std::max(round.counters, rules));
  round.may_fold = round.may_fold && !plan_.loop;
  if (round.may_fold) most = std::min(most, kMostFoldedOutcomes / mdp_.outcome_count());

  for (std::uint32_t first = 0; first < policies.size();) {
    const auto repeats =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(most, 1, policies.size() - first));
    core::Population who = plan_.who;
    who.envs *= repeats;
    simulate::Batch& batch =
        batch_ && batch_->view().envs == who.envs
            ? *batch_
            : batch_.emplace(context_, Environment(mdp_, plan_.loop), who, plan_.seed);
    batch.restart(round.number, who.first_repeat + round.first + first);
    pack(policies.subspan(first, repeats), round.may_fold);
    core::Dynamics dynamics = dynamics_.view();
    if (round.by_own_policy) dynamics.rules = nullptr;
    play({&batch, dynamics, first, repeats});
    first += repeats;
  }
}

std::vector<double> Arena::mean_returns(std::span<const Policy> policies, Round round) {
  const std::uint32_t replicas = plan_.who.replicas;
  const double episodes = static_cast<double>(plan_.quota.episodes) * replicas + plan_.quota.longer;
  std::vector<double> means;
  for_each_heat(policies, round, [&](const Heat& heat) {
    heat.batch->play(heat.dynamics, plan_.quota);
    const core::BatchView& view = heat.batch->view();
    const std::vector<double> sums = simulate::download(context_, view.sum, view.envs);
    for (auto own = sums.begin(); own != sums.end(); own += replicas) {
      means.push_back(std::accumulate(own, own + replicas, 0.0) / episodes);
    }
  });
  return means;
}

void Arena::pack(std::span<const Policy> policies, bool may_fold) {
  if (may_fold == packed_may_fold_ && std::ranges::equal(policies, packed_)) return;
  packed_.clear();
  const std::uint32_t steps = steps_of(mdp_, policies);
  detail::RuleList list;
  for (const Policy& policy : policies) {
    for (std::uint32_t instance = 0; instance < mdp_.instances(); ++instance) {
      list.add_table(policy.view(), instance, steps, mdp_.states());
    }
  }
  const auto tables = static_cast<std::uint32_t>(policies.size()) * mdp_.instances();
  dynamics_.set_policies(list.view(tables, steps, mdp_.states()), may_fold);
  packed_.assign(policies.begin(), policies.end());
  packed_may_fold_ = may_fold;
}

}  // namespace rollcast::imitation
