#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/data_set.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// One decision that someone took.
struct LoggedStep {
  /// A next state that the log does not give.
  static constexpr std::uint32_t kUnknown = ~0U;

  std::uint32_t state = 0;
  std::uint32_t action = 0;
  double reward = 0;
  std::uint32_t next_state = kUnknown;
  double propensity =
      0;  ///< The probability with which the action was taken; 0 if that is unknown.

  bool operator==(const LoggedStep&) const = default;
};

enum class Ending : std::uint8_t { kTerminated, kTruncated, kUnfinished };

struct LoggedEpisode {
  std::size_t length = 1;
  Ending ending = Ending::kTerminated;
  /// The steps that its environment took before it, if the log is a window of steps. Otherwise 0.
  std::uint64_t delay = 0;

  bool operator==(const LoggedEpisode&) const = default;
};

/// Logged episodes of one model. A bandit's are of one step.
struct Log {
  /// The model, or a stand-in with its states and actions and no dynamics. Policies are made and
  /// loaded for it, and its horizon and discount say what a value is.
  Mdp tables;
  std::vector<LoggedStep> steps;  ///< One episode after another.
  std::vector<LoggedEpisode> episodes;

  /// @throws InvalidArgument, naming the episode and the step, for what `tables` cannot have done.
  void check() const;

  /// Calls `visit(episode, its steps)` for each.
  template <class Visit>
  void for_each_episode(const Visit& visit) const {
    std::span<const LoggedStep> left = steps;
    for (const LoggedEpisode& episode : episodes) {
      visit(episode, left.first(episode.length));
      left = left.subspan(episode.length);
    }
  }
};

struct LogOptions {
  std::uint64_t episodes = 1024;
  std::uint64_t seed = 0;
};

/// Whole episodes of `policy`, with their propensities.
/// @throws InvalidArgument for a batch of instances, and as `estimate` does.
[[nodiscard]] Log sample_log(const Context& context, const Environment& environment,
                             const Policy& policy, const LogOptions& options = {});

/// The logged actions as labels, for `clone`.
[[nodiscard]] DataSet labels_of(const Log& log, bool per_step = false);

}  // namespace rollcast
