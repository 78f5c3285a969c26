#include "imitation/examiner.hpp"

#include <algorithm>
#include <utility>

#include "cpu/parallel.hpp"
#include "imitation/fitting.hpp"
#include "imitation/tables.hpp"
#include "imitation/training.hpp"
#include "simulate/episodes.hpp"

namespace rollcast::imitation {
namespace {

/// Tests draw the words of rounds that training never reaches.
constexpr std::uint32_t kFirstTestRound = 1U << 31;
constexpr std::uint32_t kExpertsRound = kFirstTestRound - 1;
constexpr std::uint32_t kLastRound = kFirstTestRound - 2;

bool ends(const Mdp& mdp, const Policy& policy) {
  try {
    simulate::check_episodes_end(mdp, policy);
    return true;
  } catch (const EndlessEpisode&) {
    return false;
  }
}

}  // namespace

Examiner::Examiner(const Context& context, const Context& chosen, const Environment& environment,
                   const Expert& expert, const DaggerOptions& options, bool per_step)
    : context_(context.without_progress().alone()),
      repeats_(context.ranks(), 1, options.repeats),
      first_(static_cast<std::uint32_t>(repeats_.own().first_replica)),
      mdp_(environment.tables()),
      learner_(options.learner),
      per_step_(per_step),
      marked_(repeats_.own().spare ? 0 : repeats_.own().replicas) {
  if (!options.test_episodes) {
    expert_value_ = judge_
                        .emplace(context_, mdp_, expert.table(),
                                 Judge::Settings{per_step, options.diagnostics, options.exact})
                        .expert_value();
    return;
  }
  Plan plan = Plan::of_episodes(mdp_, *options.test_episodes);
  plan.who.first_repeat = options.first_repeat;
  plan.seed = options.seed;
  plan.loop = environment.loop();
  if (plan.loop) simulate::check_episodes_end(environment, Policy::uniform());
  tests_.emplace(chosen.without_progress(), mdp_, plan);
  if (const std::optional<Policy>& table = expert.table()) {
    const std::vector<Policy> experts(options.repeats, *table);
    expert_value_ = spread_of(test(experts, kExpertsRound), mdp_.instances()).mean;
  }
}

/// Calls `work(context, repeat)`, counting from this rank's first. Many repeats take a host thread
/// each, unless the instances of one are enough to fill a GPU.
template <class Work>
void Examiner::for_each_repeat(bool in_parallel, const Work& work) const {
  constexpr std::uint32_t kEnoughForAGpu = 128;
  const auto repeats = static_cast<std::uint32_t>(marked_.size());
  const bool fills_gpu = context_.backend() == Backend::kCuda && mdp_.instances() >= kEnoughForAGpu;
  if (!in_parallel || context_.threads() == 1 || repeats < context_.threads() || fills_gpu) {
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) work(context_, repeat);
    return;
  }
  cpu::parallel_for(context_.threads(), repeats, 1, [&](std::size_t repeat, std::size_t /*end*/) {
    work(Context::cpu(1), static_cast<std::uint32_t>(repeat));
  });
}

std::vector<Policy> Examiner::refit(const DataSet& data) const {
  std::vector<Policy> policies(marked_.size(), Policy::uniform());
  for_each_repeat(learner_.thread_safe, [&](const Context& context, std::uint32_t repeat) {
    const Policy fitted = fit(learner_, examples_of(context, mdp_, data, first_ + repeat));
    // Sharing the old table tells everything downstream at once that nothing changed.
    const std::optional<Policy>& before = marked_[repeat].policy;
    policies[repeat] = before == fitted ? before.value_or(fitted) : fitted;
  });
  return repeats_.join(std::move(policies));
}

std::vector<Marks> Examiner::mark(std::span<const Policy> policies, const DataSet& data,
                                  std::uint32_t round) {
  std::vector<Marks> all;
  if (!judge_) {
    for (const double value : test(policies, round)) all.push_back({value});
    return all;
  }
  for_each_repeat(true, [&, &judge = *judge_](const Context& context, std::uint32_t repeat) {
    const std::span<const LabelCount> labels =
        examples_of(context, mdp_, data, first_ + repeat).counts;
    Marked& own = marked_[repeat];
    const Policy& policy = policies[first_ + repeat];
    if (own.policy == policy && own.places == labels.size()) return;
    own = {policy, labels.size(), judge.mark(context, policy, labels)};
  });
  for (const Marked& own : marked_) all.insert(all.end(), own.marks.begin(), own.marks.end());
  return repeats_.join(std::move(all));
}

std::vector<double> Examiner::confirm(std::span<const Policy> best, std::vector<double> marks) {
  return judge_ ? std::move(marks) : test(best, kLastRound);
}

std::vector<double> Examiner::test(std::span<const Policy> policies, std::uint32_t round) {
  return repeats_.join(test_own(policies.subspan(first_, marked_.size()), round));
}

std::vector<double> Examiner::test_own(std::span<const Policy> policies, std::uint32_t round) {
  if (policies.empty()) return {};
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): there is a judge, or there are tests.
  Arena& arena = *tests_;
  std::vector<double> values(policies.size() * mdp_.instances(), kUnknown);
  const auto& loop = arena.plan().loop;
  const bool own = round == kExpertsRound && loop && loop->facts().has_policy;
  const auto play = [&](Arena& on, std::span<const Policy> some, std::uint32_t repeat,
                        std::size_t learner) {
    const auto means = on.mean_returns(some, {.number = kFirstTestRound + round,
                                              .may_fold = !per_step_,
                                              .first = first_ + repeat,
                                              .by_own_policy = own});
    std::ranges::copy(means, &values[learner]);
  };
  const auto all_end = [&](const Policy& policy) { return ends(mdp_, policy); };
  if (std::ranges::all_of(policies, all_end)) {
    play(arena, policies, 0, 0);
    return values;
  }
  // A learner plays alone as it would among others, so those that end keep their values.
  for (std::uint32_t instance = 0; instance < mdp_.instances(); ++instance) {
    const Mdp alone = mdp_.slice(instance);
    Arena apart = arena.for_instance(alone);
    for (std::uint32_t repeat = 0; repeat < policies.size(); ++repeat) {
      const Policy policy = policies[repeat].slice(instance);
      if (ends(alone, policy))
        play(apart, {&policy, 1}, repeat, std::size_t{repeat} * mdp_.instances() + instance);
    }
  }
  return values;
}

}  // namespace rollcast::imitation
