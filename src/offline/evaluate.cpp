#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/core.h>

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

void judge_endings(const offline::Sample& sample, OffPolicyResult& result) {
  const auto unfinished = std::ranges::count(sample.episodes, false, &offline::Episode::finished);
  if (unfinished == 0) return;
  result.warnings.push_back(
      fmt::format("{} of the {} episodes stop before their end, and lack their later rewards; give "
                  "a horizon that they reach",
                  unfinished, sample.episodes.size()));
  for (OffPolicyEstimate* estimate :
       {&result.importance_sampling, &result.weighted_importance_sampling, &result.per_decision,
        &result.weighted_per_decision, &result.doubly_robust}) {
    estimate->reliable = false;
  }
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
  return result;
}

}  // namespace rollcast
