#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <rollcast/offline.hpp>

#include "offline/importance.hpp"
#include "offline/model_based.hpp"
#include "offline/sample.hpp"
#include "offline/support.hpp"

namespace rollcast {
namespace {

/// The steps that hold 99% of the discounted weight. Later ratios hardly touch a per-decision
/// estimate.
std::size_t steps_that_count(const offline::Sample& sample) {
  const double all = offline::longest(sample.episodes);
  return static_cast<std::size_t>(
      sample.discount < 1 ? std::min(all, 1 + std::log(0.01) / std::log(sample.discount)) : all);
}

void judge_weights(const offline::Sample& sample, OffPolicyResult& result) {
  const std::string of_episodes = offline::doubt_about(offline::weights_of(sample));
  const std::string of_decisions =
      offline::doubt_about(offline::weights_of(sample, steps_that_count(sample)));
  result.importance_sampling.reliable = result.weighted_importance_sampling.reliable =
      of_episodes.empty() && of_decisions.empty();
  result.per_decision.reliable = result.weighted_per_decision.reliable =
      result.doubly_robust.reliable = of_decisions.empty();
  if (!of_decisions.empty()) {
    result.warnings.push_back("the estimates that use weights are unreliable: " + of_decisions);
  } else if (!of_episodes.empty()) {
    result.warnings.push_back("the estimates that weight whole episodes are unreliable: " +
                              of_episodes);
  }
}

void doubt_those_with_weights(OffPolicyResult& result) {
  for (OffPolicyEstimate* estimate :
       {&result.importance_sampling, &result.weighted_importance_sampling, &result.per_decision,
        &result.weighted_per_decision, &result.doubly_robust}) {
    estimate->reliable = false;
  }
}

/// An interval rests on the returns' spread, which a few rare ones do not show well.
void judge_returns(const offline::Sample& sample, OffPolicyResult& result) {
  constexpr double kFewest = 10;
  std::vector<double> squares = offline::returns_of(sample);
  const bool alike = std::ranges::adjacent_find(squares, std::not_equal_to{}) == squares.end();
  const double mean = offline::mean_of(squares).value;
  for (double& square : squares) square = (square - mean) * (square - mean);
  const double size = offline::effective_size(squares);
  if (!alike && size >= kFewest) return;
  result.warnings.push_back(alike ? "the estimates are unreliable: every return is the same, and a "
                                    "rare other one would not show"
                                  : fmt::format("the estimates are unreliable: the returns' spread "
                                                "comes from about {:.2g} episodes, below {}",
                                                size, kFewest));
  doubt_those_with_weights(result);
  result.direct.reliable = false;
}

/// Only the doubly robust estimate is unbiased where the fitted model is wrong.
void judge_direct(OffPolicyResult& result) {
  const OffPolicyEstimate& robust = result.doubly_robust;
  const double allowed = 4 * std::hypot(result.direct.standard_error, robust.standard_error) +
                         1e-6 * std::abs(robust.value);
  if (!result.direct.reliable || !robust.reliable ||
      std::abs(result.direct.value - robust.value) <= allowed)
    return;
  result.direct.reliable = false;
  result.warnings.emplace_back(
      "the direct estimate is unreliable: it is far from the doubly robust one, so what follows a "
      "step depends on more than its state and action");
}

void judge_endings(const offline::Sample& sample, OffPolicyResult& result) {
  const auto unfinished = std::ranges::count(sample.episodes, false, &offline::Episode::finished);
  if (unfinished == 0) return;
  result.warnings.push_back(
      fmt::format("{} of the {} episodes stop before their end, and lack their later rewards; give "
                  "a horizon that they reach",
                  unfinished, sample.episodes.size()));
  doubt_those_with_weights(result);
}

}  // namespace

std::array<std::pair<std::string_view, OffPolicyEstimate>, 6> OffPolicyResult::estimates() const {
  return {{{"importance_sampling", importance_sampling},
           {"weighted_importance_sampling", weighted_importance_sampling},
           {"per_decision", per_decision},
           {"weighted_per_decision", weighted_per_decision},
           {"direct", direct},
           {"doubly_robust", doubly_robust}}};
}

OffPolicyResult evaluate_off_policy(const Context& context, const Log& log, const Policy& policy) {
  const offline::Sample sample(log, policy);
  OffPolicyResult result{
      .episodes = sample.episodes.size(),
      .steps = sample.steps(),
      .effective_sample_size = offline::effective_size(offline::weights_of(sample))};
  if (result.steps == result.episodes && sample.tables.states() > 1 && sample.tables.stands_in()) {
    result.warnings.emplace_back(
        R"(each row counts as an episode, as in a bandit's log; if they last longer, add a column "episode")");
  }
  offline::bound(sample, result);
  if (const std::string evidence = offline::lack_of_support(sample); !evidence.empty()) {
    result.supported = false;
    result.warnings.push_back("the log gives only bounds: " + evidence);
    return result;
  }
  offline::reweight(sample, result);
  offline::use_fitted_models(context, sample, result);
  judge_weights(sample, result);
  judge_endings(sample, result);
  judge_returns(sample, result);
  judge_direct(result);
  return result;
}

}  // namespace rollcast
