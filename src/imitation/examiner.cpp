#include "imitation/examiner.hpp"

#include "cpu/parallel.hpp"
#include "imitation/labels.hpp"
#include "imitation/training.hpp"

namespace rollcast::imitation {
namespace {

/// Tests draw the words of rounds that training never reaches.
constexpr std::uint32_t kFirstTestRound = 1U << 31;

}  // namespace

Examiner::Examiner(const Context& context, const Context& chosen, const Mdp& mdp,
                   const Expert& expert, const DaggerOptions& options, bool per_step)
    : context_(context.without_progress()),
      mdp_(mdp),
      learner_(options.learner),
      per_step_(per_step),
      marked_(options.repeats) {
  if (!options.test_episodes) {
    expert_value_ = judge_
                        .emplace(context_, mdp, expert.table(),
                                 Judge::Settings{per_step, options.diagnostics, options.exact})
                        .expert_value();
    return;
  }
  Plan plan = Plan::of_episodes(mdp, *options.test_episodes);
  plan.who.first_repeat = options.first_repeat;
  plan.seed = options.seed;
  tests_.emplace(chosen.without_progress(), mdp, plan);
  if (const std::optional<Policy>& table = expert.table()) {
    const std::vector<Policy> experts(options.repeats, *table);
    expert_value_ = spread_of(test(experts, kFirstTestRound - 1), mdp.instances()).mean;
  }
}

/// Calls `work(context, repeat)`. Many repeats take a host thread each, unless the instances of
/// one are enough to fill a GPU.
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
    const Policy fitted = fit(learner_, examples_of(context, mdp_, data, repeat));
    // Sharing the old table tells everything downstream at once that nothing changed.
    const std::optional<Policy>& before = marked_[repeat].policy;
    policies[repeat] = before == fitted ? before.value_or(fitted) : fitted;
  });
  return policies;
}

std::vector<Marks> Examiner::mark(std::span<const Policy> policies, const DataSet& data,
                                  std::uint32_t round) {
  std::vector<Marks> all;
  if (!judge_) {
    for (const double value : test(policies, round)) all.push_back({value});
    return all;
  }
  for_each_repeat(true, [&, &judge = *judge_](const Context& context, std::uint32_t repeat) {
    const std::span<const LabelCount> labels = examples_of(context, mdp_, data, repeat).counts;
    Marked& own = marked_[repeat];
    if (own.policy == policies[repeat] && own.places == labels.size()) return;
    own = {policies[repeat], labels.size(), judge.mark(context, policies[repeat], labels)};
  });
  for (const Marked& own : marked_) all.insert(all.end(), own.marks.begin(), own.marks.end());
  return all;
}

std::vector<double> Examiner::test(std::span<const Policy> policies, std::uint32_t round) {
  for (const Policy& policy : policies) simulate::check_episodes_end(mdp_, policy);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): there is a judge, or there are tests.
  return tests_->mean_returns(policies, {kFirstTestRound + round, !per_step_});
}

}  // namespace rollcast::imitation
