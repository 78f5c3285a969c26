#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <rollcast/core/value_task.hpp>
#include <rollcast/solve.hpp>

#include "cpu/parallel.hpp"
#include "model/policy_copy.hpp"
#include "solve/mirror.hpp"
#include "solve/observed.hpp"
#include "solve/packed.hpp"
#include "solve/request.hpp"
#include "solve/run_task.hpp"
#include "solve/total_reward.hpp"
#include "solve/verdict.hpp"
#include "solve/wide.hpp"

namespace rollcast {
namespace {

double mean_of(std::span<const double> values) {
  if (std::ranges::max(values) == core::kUnbounded) return core::kUnbounded;
  exact::Wide sum;
  for (const double value : values) sum += value;
  return sum.high / static_cast<double>(values.size());
}

/// Finds the values of a model: by sweeps where they apply, and on its graph where they fall short.
class ValueFinder {
 public:
  ValueFinder(const Context& context, const Mdp& mdp, const SolveOptions& options)
      : mdp_(mdp),
        objective_(exact::checked_objective(mdp, options)),
        effort_(exact::guess_effort(mdp)),
        context_(exact::can_sweep(mdp) ? exact::context_for(context, mdp, effort_.sweeps)
                                       : context),
        accuracy_(mdp.instances(), core::kUnproved) {
    result_.backend = exact::host_backend(context);
    result_.steps = mdp.horizon().value_or(1);
    result_.states = mdp.states();
    result_.instance_values.resize(mdp.instances());
    result_.state_values.resize(per_instance() * mdp.instances());
  }

  [[nodiscard]] std::size_t per_instance() const {
    return std::size_t{result_.steps} * result_.states;
  }

  /// Fills `labels` too.
  void sweep_for_the_best(std::span<std::uint32_t> labels) {
    if (!exact::can_sweep(mdp_)) return;
    exact::Mirror<std::uint32_t> chosen(context_, labels);
    sweep(core::ValueTask<core::BestAction>{.labels = chosen.data()});
    chosen.download();
  }

  void sweep_for(const Policy& policy, bool counts_steps) {
    if (!exact::can_sweep(mdp_)) return;
    const model::PolicyCopy copy(context_, policy.view());
    sweep(core::ValueTask<core::PolicyAction>{.rule = {copy.view()}, .counts_steps = counts_steps});
  }

  /// `on_graph(instance, values)` finds the values of an instance that is not yet accurate enough.
  template <class OnGraph>
  [[nodiscard]] Values finish(const OnGraph& on_graph) && {
    const exact::Starts starts(exact::can_sweep(mdp_) ? context_ : Context::reference(), mdp_);
    std::vector<double> errors(mdp_.instances());
    const auto judge = [&](std::uint32_t instance, bool is_final) {
      const exact::Verdict verdict(starts, instance, values_of(instance), accuracy_[instance],
                                   objective_.tolerance);
      if (is_final && !verdict.passes()) verdict.refuse(mdp_, instance, objective_.tolerance);
      result_.instance_values[instance] = verdict.value();
      errors[instance] = verdict.error();
      return verdict.passes();
    };
    std::vector<std::uint32_t> left;
    for (std::uint32_t instance = 0; instance < mdp_.instances(); ++instance) {
      if (!judge(instance, objective_.horizon > 0)) left.push_back(instance);
    }
    cpu::parallel_for(context_.threads(), left.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
      accuracy_[left[i]] = on_graph(left[i], values_of(left[i]));
      judge(left[i], true);
    });

    result_.value = mean_of(result_.instance_values);
    result_.error_bound = std::ranges::max(errors);
    for (const core::Accuracy& accuracy : accuracy_) {
      result_.state_error_bound = std::max(result_.state_error_bound, accuracy.everywhere.relative);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::span<double> values_of(std::uint32_t instance) {
    return std::span(result_.state_values).subspan(instance * per_instance(), per_instance());
  }

  template <class Rule>
  void sweep(core::ValueTask<Rule> task) {
    exact::Mirror<double> values(context_, result_.state_values);
    task.model = mdp_.view(context_);
    task.objective = objective_;
    task.values = values.data();
    const exact::TaskRunner runner(context_, task, effort_);
    if constexpr (Rule::kChooses) {
      accuracy_ =
          runner.run([&](core::Range instances, core::Accuracy* results, const exact::Pace& pace) {
            return exact::solve_packed(context_, task, instances, results, pace);
          });
    } else {
      accuracy_ = runner.run();
    }
    values.download();
    result_.backend = context_.backend();
  }

  Mdp mdp_;
  core::Objective objective_;
  exact::Effort effort_;
  Context context_;
  std::vector<core::Accuracy> accuracy_;
  Values result_;
};

Values follow(const Context& context, const exact::Markov& markov, const SolveOptions& options,
              bool counts_steps) {
  ValueFinder finder(context, markov.mdp, options);
  finder.sweep_for(markov.policy, counts_steps);
  const auto on_graph = counts_steps ? exact::count_total_steps : exact::evaluate_total_reward;
  return markov.as_given(
      std::move(finder).finish([&](std::uint32_t instance, std::span<double> values) {
        return on_graph(markov.mdp, markov.policy, instance, values);
      }));
}

}  // namespace

Solution solve(const Context& context, const Mdp& mdp, const SolveOptions& options) {
  ValueFinder finder(context, mdp, options);
  std::vector<std::uint32_t> labels(finder.per_instance() * mdp.instances());
  finder.sweep_for_the_best(labels);
  Solution solution{std::move(finder).finish([&](std::uint32_t instance, std::span<double> values) {
    return exact::solve_total_reward(
        mdp, instance, core::kAim * options.tolerance, values,
        std::span(labels).subspan(instance * values.size(), values.size()));
  })};
  solution.policy = Policy::deterministic(mdp, std::move(labels),
                                          {.steps = solution.steps, .instances = mdp.instances()});
  return solution;
}

Values evaluate(const Context& context, const Mdp& mdp, const Policy& policy,
                const SolveOptions& options) {
  return follow(context, {mdp, policy}, options, false);
}

Values expected_length(const Context& context, const Mdp& mdp, const Policy& policy,
                       const SolveOptions& options) {
  return follow(context, {mdp.with_discount(1), policy}, options, true);
}

Suboptimality suboptimality(const Context& context, const Mdp& mdp, const Policy& policy,
                            const SolveOptions& options) {
  const Values earned = evaluate(context, mdp, policy, options);
  const Solution best = solve(context, mdp, options);
  Suboptimality gap{.instance_values = best.instance_values, .backend = best.backend};
  for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
    double& value = gap.instance_values[instance];
    value = std::max(value - earned.instance_values[instance], 0.0);
  }
  gap.value = mean_of(gap.instance_values);
  gap.error_bound = best.error_bound + earned.error_bound +
                    2 * core::kRoundoff * std::ranges::max(gap.instance_values);
  return gap;
}

}  // namespace rollcast
