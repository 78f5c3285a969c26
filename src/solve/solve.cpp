#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <rollcast/core/dynamic_programming.hpp>
#include <rollcast/error.hpp>
#include <rollcast/solve.hpp>

#include "cpu/parallel.hpp"
#include "solve/thread_team.hpp"
#include "solve/total_reward.hpp"
#include "solve/wide.hpp"

namespace rollcast {
namespace {

/// With fewer outcomes than this, a sweep is over before other threads could join it.
constexpr std::size_t kOutcomesWorthThreads = 1U << 15;

/// Iterations aim this far inside the tolerance. At the default, actions that are exactly as good
/// then always tie.
constexpr double kAim = 0.25;

/// An error bound, beside the size of the values that it is for.
struct Accuracy {
  double error = 0;
  double largest_value = 0;

  /// Adds the rounding of the final values to `solver_error`, and that of their means.
  Accuracy(double solver_error, std::span<const double> values) {
    for (const double value : values) {
      if (std::isfinite(value)) largest_value = std::max(largest_value, std::abs(value));
    }
    error = solver_error + 4 * core::kRoundoff * largest_value;
  }

  [[nodiscard]] bool meets(double tolerance) const {
    return error <= tolerance * std::max(1.0, largest_value);
  }
};

void require_accuracy(const Mdp& mdp, std::uint32_t instance, Accuracy accuracy, double tolerance) {
  if (accuracy.meets(tolerance)) return;
  const std::string place = mdp.instances() > 1 ? fmt::format(" for instance {}", instance) : "";
  if (!std::isfinite(accuracy.error)) {
    throw InvalidArgument(
        fmt::format("no error bound could be proved{}, because episodes can last too long for "
                    "float64; set a horizon or a lower discount",
                    place));
  }
  throw InvalidArgument(fmt::format(
      "the error bound reached{} is {:.3g} on values up to {:.3g}, which misses the tolerance of "
      "{:.3g}; raise the tolerance",
      place, accuracy.error, accuracy.largest_value, tolerance));
}

/// Checks the request, and makes room for its answer.
Values allocate_values(const Mdp& mdp, const SolveOptions& options) {
  if (!std::isfinite(options.tolerance) || options.tolerance <= 0) {
    throw InvalidArgument(
        fmt::format("the tolerance is {}; expected a finite number above 0", options.tolerance));
  }
  Values values{.steps = mdp.horizon().value_or(1), .states = mdp.states()};
  const std::uint64_t per_instance = std::uint64_t{values.steps} * values.states;
  if (mdp.horizon() && per_instance > kMaxHorizonValues / mdp.instances()) {
    throw InvalidArgument(
        fmt::format("instances x horizon x states is {} x {} x {}; expected at most {} values in "
                    "all, so shorten the horizon or use a discount instead",
                    mdp.instances(), values.steps, values.states, kMaxHorizonValues));
  }
  values.instance_values.resize(mdp.instances());
  values.state_values.resize(per_instance * mdp.instances());
  return values;
}

double value_at_start(const core::ModelView& model, std::uint32_t instance,
                      std::span<const double> values) {
  exact::Wide sum;
  exact::Wide mass;
  const core::Range starts = model.starts(instance);
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    sum += model.start_probability[i] * values[model.start_state[i]];
    mass += model.start_probability[i];
  }
  return sum.high / mass.high;
}

/// Completes `result`. `fill(team, instance, values)` finds one instance's values and returns their
/// error bound. Threads take instances if there are enough, and otherwise share each one's states.
template <class Fill>
void fill_instances(const Context& context, const Mdp& mdp, double tolerance, Values& result,
                    const Fill& fill) {
  const core::ModelView model = mdp.view();
  const std::size_t per_instance = result.state_values.size() / model.instances;
  std::vector<double> errors(model.instances);
  const auto fill_range = [&](const auto& team, std::size_t begin, std::size_t end) {
    for (auto instance = static_cast<std::uint32_t>(begin); instance < end; ++instance) {
      const auto values =
          std::span(result.state_values).subspan(instance * per_instance, per_instance);
      const Accuracy accuracy(fill(team, instance, values), values);
      require_accuracy(mdp, instance, accuracy, tolerance);
      errors[instance] = accuracy.error;
      result.instance_values[instance] = value_at_start(model, instance, values);
    }
  };

  const bool sweeps = mdp.horizon() || mdp.discount() < 1;
  const std::size_t outcomes_a_sweep = mdp.outcome_count() / model.instances / model.steps;
  if (sweeps && model.instances < context.threads() && outcomes_a_sweep >= kOutcomesWorthThreads) {
    fill_range(exact::ThreadTeam(context.threads()), 0, model.instances);
  } else {
    cpu::parallel_for(
        context.threads(), model.instances, 1,
        [&](std::size_t begin, std::size_t end) { fill_range(core::SerialTeam{}, begin, end); });
  }

  exact::Wide sum;
  for (const double value : result.instance_values) sum += value;
  result.value = sum.high / model.instances;
  result.error_bound = std::ranges::max(errors);
}

template <class Team>
double solve_discounted(const Team& team, const Mdp& mdp, std::uint32_t instance, double tolerance,
                        std::span<double> values, std::span<std::uint32_t> actions) {
  const core::ModelView model = mdp.view();
  const core::BestAction improve{.actions = actions.data(), .lowest_tied = false};
  const core::PolicyAction follow{
      {.tables = 1, .steps = 1, .states = model.states, .rules = actions.data()}};
  std::vector<double> scratch(model.states);
  double error =
      core::modified_policy_iteration(team, model, instance, mdp.discount(), kAim * tolerance,
                                      improve, follow, values.data(), scratch.data());
  if (!Accuracy(error, values).meets(tolerance)) {
    error = exact::solve_total_reward(mdp, instance, kAim * tolerance, values, actions);
  }
  const core::Lookahead ahead{model, instance, 0, mdp.discount(), values.data()};
  core::sweep(team, ahead, core::BestAction{actions.data()}, scratch.data());
  return error;
}

template <class Team>
double evaluate_discounted(const Team& team, const Mdp& mdp, const Policy& policy,
                           std::uint32_t instance, double tolerance, std::span<double> values) {
  const core::PolicyAction follow{policy.view()};
  std::vector<double> scratch(mdp.states());
  const double error =
      core::modified_policy_iteration(team, mdp.view(), instance, mdp.discount(), kAim * tolerance,
                                      follow, follow, values.data(), scratch.data());
  if (Accuracy(error, values).meets(tolerance)) return error;
  return exact::evaluate_total_reward(mdp, policy, instance, values);
}

}  // namespace

Solution solve(const Context& context, const Mdp& mdp, const SolveOptions& options) {
  Solution solution{allocate_values(mdp, options)};
  std::vector<std::uint32_t> labels(solution.state_values.size());
  const auto solve_one = [&](const auto& team, std::uint32_t instance, std::span<double> values) {
    const auto actions = std::span(labels).subspan(instance * values.size(), values.size());
    if (mdp.horizon()) {
      return core::backward_induction(team, mdp.view(), instance, mdp.discount(), solution.steps,
                                      core::BestAction{actions.data()}, values.data());
    }
    if (mdp.discount() < 1) {
      return solve_discounted(team, mdp, instance, options.tolerance, values, actions);
    }
    return exact::solve_total_reward(mdp, instance, kAim * options.tolerance, values, actions);
  };
  fill_instances(context, mdp, options.tolerance, solution, solve_one);
  solution.policy = Policy::deterministic(mdp, std::move(labels),
                                          {.steps = solution.steps, .instances = mdp.instances()});
  return solution;
}

Values evaluate(const Context& context, const Mdp& mdp, const Policy& policy,
                const SolveOptions& options) {
  Values result = allocate_values(mdp, options);
  policy.check_fits(mdp);
  const auto evaluate_one = [&](const auto& team, std::uint32_t instance,
                                std::span<double> values) {
    if (mdp.horizon()) {
      return core::backward_induction(team, mdp.view(), instance, mdp.discount(), result.steps,
                                      core::PolicyAction{policy.view()}, values.data());
    }
    if (mdp.discount() < 1) {
      return evaluate_discounted(team, mdp, policy, instance, options.tolerance, values);
    }
    return exact::evaluate_total_reward(mdp, policy, instance, values);
  };
  fill_instances(context, mdp, options.tolerance, result, evaluate_one);
  return result;
}

}  // namespace rollcast
