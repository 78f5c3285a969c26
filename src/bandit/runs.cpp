#include "bandit/runs.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <rollcast/core/bandit/linear_agent.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/play.hpp>
#include <rollcast/simulate.hpp>

#include "model/checks.hpp"
#include "simulate/arrays.hpp"

namespace rollcast::bandit {
namespace {

core::RunLayout lay_out(const Bandit& bandit, const core::AgentView& agent) {
  // Indices within a tile of runs have 32 bits.
  constexpr std::uint64_t kMostWords = 1U << 25;
  const std::uint64_t arms = bandit.arms;
  const std::uint64_t dimension = bandit.dimension;
  const bool tells_contexts_apart = agent.is_tabular() && dimension == 0 && bandit.contexts > 1;
  core::RunLayout layout{.banks = tells_contexts_apart ? bandit.contexts : 1};
  std::uint64_t size = 0;
  const auto take = [&](std::uint64_t words) {
    if (size + words > kMostWords) {
      throw InvalidArgument(
          fmt::format("a run with {} arms, {} contexts and dimension {} would need over {} MiB",
                      arms, layout.banks, dimension, kMostWords >> 18));
    }
    return static_cast<std::uint32_t>(std::exchange(size, size + words));
  };
  take((agent.is_tabular() ? core::kArmFields : 1) * arms * layout.banks);
  layout.visits = take(layout.banks);
  layout.statistics = tells_contexts_apart ? take(2 * arms) : core::kFirst * bandit.arms;
  layout.means = take(arms);
  layout.scores = take(arms + (agent.kind == core::AgentKind::kBetaThompson
                                   ? 1 + 2 * std::min(bandit.arms, core::kBetasAtATime)
                                   : 0));
  layout.round = take(3);
  layout.words = take(16);
  layout.theta = take(bandit.linear ? dimension : 0);
  layout.features = take((bandit.linear ? arms : 1) * dimension);
  layout.scratch = take(agent.is_linear() ? 2 * dimension : 0);
  layout.model = take(agent.is_linear()
                          ? (bandit.linear ? 1 : arms) * core::RidgeLayout{bandit.dimension}.size()
                          : 0);
  layout.size = take(0);
  return layout;
}

}  // namespace

double cost_of_pull(const Bandit& bandit, const core::AgentView& agent) {
  const double dimension = bandit.dimension;
  double each_arm = bandit.contexts != 1 ? 1 + dimension : 0.25;
  if (agent.kind == core::AgentKind::kBetaThompson) each_arm += 4;
  if (agent.kind == core::AgentKind::kKlUcb) each_arm += 16;
  if (agent.is_linear()) each_arm += dimension * dimension / 8;
  return 2 + bandit.arms * each_arm;
}

Runs::Runs(Context context, const Bandit& bandit, const core::AgentView& agent,
           const BanditStepperOptions& options)
    : context_(std::move(context)) {
  model::check_range("the number of runs", options.runs, 1, kMaxEnvs);
  model::check_range("the first run", options.first_run, 0, core::kMaxIdentity - options.runs);
  const auto runs = static_cast<std::uint32_t>(options.runs);
  const core::RunLayout layout = lay_out(bandit, agent);
  const std::size_t tile = context_.backend() == Backend::kCuda ? detail::kRunsPerTile : 1;
  const std::size_t words = (runs + tile - 1) / tile * tile * layout.size;
  context_.require_memory(4.0 * static_cast<double>(words) + (4.0 * bandit.arms + 96) * runs,
                          "the runs");

  memory_ = {context_, words};
  reals_ = {context_, 3 * std::size_t{runs}};
  best_pulls_ = {context_, runs};
  refused_ = {context_, runs};
  for (auto* buffer : {&memory_, &best_pulls_, &refused_}) buffer->zero();
  reals_.zero();
  launch_ = {
      .bandit = {.arms = bandit.arms,
                 .contexts = bandit.contexts,
                 .dimension = bandit.dimension,
                 .linear = bandit.linear,
                 .gaussian = bandit.deviation.has_value(),
                 .deviation = static_cast<float>(bandit.deviation.value_or(0)),
                 .means = upload(bandit.means),
                 .features = upload(bandit.features),
                 .theta = upload(bandit.theta),
                 .sequence = upload(bandit.sequence),
                 .sequence_length = static_cast<std::uint32_t>(bandit.sequence.size())},
      .agent = agent,
      .layout = layout,
      .who = {.envs = runs, .replicas = runs, .instances = 1, .first_replica = options.first_run},
      .key = core::PhiloxKey::from_seed(options.seed),
      .memory = memory_.data(),
      .sums = {reals_.data(), reals_.data() + runs, reals_.data() + 2 * std::size_t{runs},
               best_pulls_.data()},
      .refused = refused_.data(),
      .starts = true};
  launch_.agent.arms = upload(std::span(agent.arms, agent.arm_count));
}

void Runs::advance(std::uint32_t rounds, const detail::BanditRecord& record,
                   const detail::BanditOutlook& outlook, const std::uint32_t* arms) {
  model::check_range("the number of rounds", std::uint64_t{round()} + rounds, 0, kMaxBanditRounds);
  launch_.rounds = rounds;
  launch_.record = record;
  launch_.outlook = outlook;
  if (launch_.agent.kind == core::AgentKind::kGiven) launch_.agent.arms = arms;
  context_.engine()->run(launch_);
  launch_.starts = false;
  launch_.first_round += rounds;
}

BanditTotals Runs::totals() const {
  const auto download = [&](const auto* array) {
    return simulate::download(context_, array, launch_.who.envs);
  };
  const detail::BanditSums& sums = launch_.sums;
  return {round(), download(sums.pseudo_regret), download(sums.reward), download(sums.best_reward),
          download(sums.best_pulls)};
}

void Runs::restore(const BanditTotals& totals) {
  const std::uint32_t runs = launch_.who.envs;
  model::check_range("the number of rounds", totals.rounds, 0, kMaxBanditRounds);
  for (const std::size_t size : {totals.pseudo_regret.size(), totals.reward.size(),
                                 totals.best_reward.size(), totals.best_pulls.size()}) {
    model::check_range("the number of saved runs", size, runs, runs);
  }
  const auto put = [&]<class T>(T* to, const std::vector<T>& from) {
    context_.engine()->upload(to, from.data(), runs * sizeof(T));
  };
  put(launch_.sums.pseudo_regret, totals.pseudo_regret);
  put(launch_.sums.reward, totals.reward);
  put(launch_.sums.best_reward, totals.best_reward);
  put(launch_.sums.best_pulls, totals.best_pulls);
  memory_.zero();
  refused_.zero();
  launch_.starts = true;
  launch_.first_round = totals.rounds;
}

void Runs::report_refusals() {
  if (context_.engine()->largest(refused_.data(), refused_.size()) == 0) return;
  const std::vector<std::uint32_t> arms =
      simulate::download(context_, refused_.data(), refused_.size());
  refused_.zero();
  const auto first = std::ranges::find_if(arms, [](std::uint32_t arm) { return arm > 0; });
  throw InvalidArgument(fmt::format("run {}: arm {} is out of range; expected 0 to {}",
                                    first - arms.begin(), *first, launch_.bandit.arms - 1));
}

const std::uint32_t* Runs::upload(std::span<const std::uint32_t> words) {
  return words.empty() ? nullptr : tables_.emplace_back(context_, words).data();
}

const std::uint32_t* Runs::upload(std::span<const double> numbers) {
  std::vector<std::uint32_t> words(numbers.size());
  std::ranges::transform(numbers, words.begin(),
                         [](double x) { return core::bits_of(static_cast<float>(x)); });
  return upload(words);
}

}  // namespace rollcast::bandit
