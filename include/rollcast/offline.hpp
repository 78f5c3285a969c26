#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/log.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

// What a log says of other policies. All of it assumes no hidden confounding: whatever swayed the
// logged actions and also matters to what follows is part of the state.
namespace rollcast {

struct OffPolicyEstimate {
  double value = std::numeric_limits<double>::quiet_NaN();
  double standard_error = std::numeric_limits<double>::quiet_NaN();
  /// False if the interval should not be trusted. The result's warnings say why.
  bool reliable = false;
};

struct OffPolicyResult {
  OffPolicyEstimate importance_sampling;
  OffPolicyEstimate weighted_importance_sampling;
  OffPolicyEstimate per_decision;
  OffPolicyEstimate weighted_per_decision;
  OffPolicyEstimate direct;
  OffPolicyEstimate doubly_robust;

  /// False if the policy takes actions that the logging policy does not. Every estimate is then
  /// NaN.
  bool supported = true;
  /// Hold whether it is supported or not, each with about 97.5% confidence, if every reward
  /// lies in the range below. They may be infinite.
  double lower_bound = 0;
  double upper_bound = 0;
  /// Of the log's rewards, and of the model's if it has one.
  double lowest_reward = 0;
  double highest_reward = 0;

  std::uint64_t episodes = 0;  ///< That the estimates are from.
  std::uint64_t steps = 0;
  double effective_sample_size = 0;  ///< In episodes.
  std::vector<std::string> warnings;

  /// The six estimates, under the names of their members.
  [[nodiscard]] std::array<std::pair<std::string_view, OffPolicyEstimate>, 6> estimates() const;
};

/// The value of `policy` for the horizon and the discount of `log.tables`.
/// @throws InvalidArgument if the log has no propensities, or the policy does not fit or observes.
[[nodiscard]] OffPolicyResult evaluate_off_policy(const Context& context, const Log& log,
                                                  const Policy& policy);

struct FitOptions {
  /// An action that was seen n times is taken to end in the worst case with probability
  /// caution / (caution + sqrt(n)). With 0 the policy is the fitted model's best.
  double caution = 1;
};

struct Fit {
  /// Each outcome's frequency and mean reward. An action that was never taken is unavailable, and
  /// entering a state where none was taken ends the episode.
  Mdp mdp;
  /// For `log.tables`. It takes only logged actions, and is uniform in states that have none.
  Policy policy;
  double value = 0;              ///< Of the policy in `mdp`; NaN if it may never end there.
  double pessimistic_value = 0;  ///< What the policy maximises.
};

/// A model of the log, and a policy that stays where the data is.
[[nodiscard]] Fit fit(const Context& context, const Log& log, const FitOptions& options = {});

}  // namespace rollcast
