#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include <fmt/core.h>

#include <rollcast/dagger.hpp>
#include <rollcast/error.hpp>
#include <rollcast/solve.hpp>

#include "model/checks.hpp"
#include "simulate/batch.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast {
namespace {

/// The labels of a deterministic expert. It gives a state the same label every time, so the data
/// set is a count of visits for each entry of its table.
class LabelCounts {
 public:
  LabelCounts(const Context& context, const Mdp& mdp, const Policy& expert)
      : mdp_(mdp), expert_(expert) {
    const core::PolicyView table = expert.view();
    const std::size_t size = std::size_t{table.tables} * table.steps * mdp.states();
    model::check_range("the size of the expert's table", size, 1, core::kMixtureBit);
    counts_ = Buffer<std::uint64_t>(context, size);
    counts_.zero();
  }

  [[nodiscard]] detail::VisitView view() {
    const PolicyShape shape = expert_.shape();
    return {.counts = counts_.data(),
            .size = static_cast<std::uint32_t>(counts_.size()),
            .per_instance = shape.instances > 1 ? shape.steps * mdp_.states() : 0,
            .per_step = shape.steps > 1 ? mdp_.states() : 0};
  }

  /// The table that plays each state's label, and uniformly where there is none.
  [[nodiscard]] std::vector<std::uint32_t> fit() const {
    const Buffer<std::uint64_t> counts = counts_.to_host();
    const std::uint32_t* labels = expert_.view().rules;
    std::vector<std::uint32_t> actions(counts.size());
    for (std::size_t i = 0; i < actions.size(); ++i) {
      actions[i] = counts.data()[i] > 0 ? labels[i] : Policy::kAnyAction;
    }
    return actions;
  }

 private:
  Mdp mdp_;
  Policy expert_;
  Buffer<std::uint64_t> counts_;
};

void check_deterministic(const Mdp& mdp, const Policy& expert) {
  expert.check_fits(mdp);
  if (expert.shape().observes) {
    throw InvalidArgument("the expert goes by observations; expected one that sees the state");
  }
  const core::PolicyView table = expert.view();
  const core::ModelView model = mdp.view();
  const std::uint32_t steps = std::min(table.steps, mdp.horizon().value_or(1));
  for (std::uint32_t instance = 0; instance < table.tables; ++instance) {
    for (std::uint32_t step = 0; step < steps; ++step) {
      for (std::uint32_t state = 0; state < model.states; ++state) {
        const bool labelled = table.rule(instance, step, state) < core::kMixtureBit;
        if (labelled || !model.has_actions(model.first_row(instance, step, state))) continue;
        throw InvalidArgument(fmt::format("the expert acts at random in {}; expected one action",
                                          mdp.describe(state, {step, instance})));
      }
    }
  }
}

/// A table and its exact value, which is NaN if an episode under it may never end.
struct Learner {
  std::vector<std::uint32_t> actions;
  Policy policy;
  double value = std::numeric_limits<double>::quiet_NaN();

  Learner(const Context& context, const Mdp& mdp, std::vector<std::uint32_t> table,
          PolicyShape shape, const SolveOptions& exact)
      : actions(std::move(table)), policy(Policy::deterministic(mdp, actions, shape)) {
    try {
      value = evaluate(context, mdp, policy, exact).value;
    } catch (const EndlessEpisode&) {  // NOLINT(bugprone-empty-catch): the value stays NaN.
    }
  }
};

/// Lets the learner act for a round.
Statistics collect(const Mdp& mdp, simulate::Batch& batch, const core::Dynamics& dynamics,
                   const Learner& learner, const DaggerOptions& options) {
  if (options.steps) {
    batch.run(dynamics, *options.steps);
    return batch.statistics();
  }
  if (std::isnan(learner.value)) {
    throw InvalidArgument(
        "the learner may never end an episode; expected a horizon, a discount or a number of "
        "steps");
  }
  simulate::check_episodes_end(mdp, learner.policy);
  return batch.play(dynamics, {.episodes = 1});
}

}  // namespace

DaggerResult dagger(const Context& context, const Mdp& mdp, const Policy& expert,
                    const DaggerOptions& options) {
  constexpr std::uint32_t kMaxRounds = 1'000'000;
  model::check_range("the number of rounds", options.rounds, 1, kMaxRounds);
  if (options.steps)
    model::check_range("the number of steps", *options.steps, 1, ~std::uint64_t{0});
  check_deterministic(mdp, expert);

  const double steps =
      options.steps ? static_cast<double>(*options.steps) : simulate::guess_episode_length(mdp);
  const Context chosen =
      context.for_work(steps * options.rounds, static_cast<double>(options.envs));
  simulate::Batch batch(chosen.without_progress(), mdp,
                        {.envs = options.envs, .seed = options.seed});
  LabelCounts labels(chosen, mdp, expert);
  batch.count_visits(labels.view());

  Learner learner(chosen, mdp, labels.fit(), expert.shape(), options.exact);
  simulate::PackedDynamics dynamics(chosen, mdp, learner.policy);
  DaggerResult result{.value = std::numeric_limits<double>::quiet_NaN(),
                      .expert_value = evaluate(chosen, mdp, expert, options.exact).value,
                      .backend = chosen.backend()};
  for (std::uint32_t round = 0; round < options.rounds; ++round) {
    batch.restart(round);
    const Statistics seen = collect(mdp, batch, dynamics.view(), learner, options);
    result.labels += seen.steps;
    result.digest += seen.digest;

    if (std::vector<std::uint32_t> fitted = labels.fit(); fitted != learner.actions) {
      learner = Learner(chosen, mdp, std::move(fitted), expert.shape(), options.exact);
      dynamics.set_policy(learner.policy);
    }
    result.rounds.push_back(
        {.value = learner.value,
         .labels = result.labels,
         .return_per_env = seen.total_return / static_cast<double>(options.envs)});
    if (std::isnan(result.value) || learner.value > result.value) {
      result.policy = learner.policy;
      result.value = learner.value;
      result.best_round = round;
    }
    chosen.report((round + 1.0) / options.rounds);
  }
  return result;
}

}  // namespace rollcast
