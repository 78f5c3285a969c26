#include "offline/sample.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "model/checks.hpp"
#include "model/propensities.hpp"
#include "simulate/curve.hpp"

namespace rollcast::offline {
namespace {

/// The episodes that end within a window of steps are too short. Those that begin before the first
/// unfinished one does are a fair sample, and so are the environments' first.
void drop_what_a_window_favours(std::vector<Episode>& episodes) {
  std::uint64_t cutoff = std::numeric_limits<std::uint64_t>::max();
  for (const Episode& episode : episodes) {
    if (!episode.finished) cutoff = std::min(cutoff, episode.delay);
  }
  std::erase_if(episodes, [&](const Episode& episode) {
    return episode.delay > 0 && episode.delay >= cutoff;
  });
}

}  // namespace

std::vector<Episode> episodes_of(const Log& log) {
  constexpr double kNegligible = 1e-6;
  log.check();
  const std::size_t horizon = log.tables.horizon().value_or(~0U);
  std::vector<Episode> episodes;
  episodes.reserve(log.episodes.size());
  log.for_each_episode([&](const LoggedEpisode& episode, std::span<const LoggedStep> steps) {
    const bool terminated = episode.ending == Ending::kTerminated && steps.size() <= horizon;
    const bool finished =
        terminated || steps.size() >= horizon ||
        std::pow(log.tables.discount(), static_cast<double>(steps.size())) < kNegligible;
    episodes.push_back(
        {steps.first(std::min(steps.size(), horizon)), terminated, finished, episode.delay});
  });
  return episodes;
}

std::uint32_t longest(std::span<const Episode> episodes) {
  std::size_t most = 0;
  for (const Episode& episode : episodes) most = std::max(most, episode.steps.size());
  return static_cast<std::uint32_t>(most);
}

void require_room_for_values(const Mdp& tables, std::span<const Episode> episodes,
                             std::uint32_t states, unsigned copies) {
  constexpr double kBytesPerValue = 16;
  const std::uint32_t steps =
      tables.horizon().value_or(tables.discount() < 1 ? 1 : longest(episodes));
  Context::reference().require_memory(
      kBytesPerValue * copies * steps * states,
      fmt::format("a value for each of {} steps, which a discount and no horizon would spare,",
                  steps));
}

Sample::Sample(const Log& log, const Policy& policy)
    : tables(log.tables), target(policy), discount(tables.discount()), episodes(episodes_of(log)) {
  if (policy.shape().observes) {
    throw InvalidArgument("the policy goes by observations; expected one over the log's states");
  }
  const model::Propensities chances(tables, policy);
  drop_what_a_window_favours(episodes);
  model::check_range("the number of episodes that begin with their environment", episodes.size(), 1,
                     log.episodes.size());
  ratios_.reserve(log.steps.size());
  for (Episode& episode : episodes) {
    for (std::uint32_t step = 0; step < episode.steps.size(); ++step) {
      const LoggedStep& taken = episode.steps[step];
      if (taken.propensity == 0) {
        throw InvalidArgument(
            "the log has no propensities; expected the probability with which each action was "
            "taken");
      }
      ratios_.push_back(chances.of(taken.state, taken.action, {step}) / taken.propensity);
    }
    episode.ratios = std::span(ratios_).last(episode.steps.size());
  }
}

OffPolicyEstimate mean_of(std::span<const double> values) {
  const Summary summary = simulate::spread_of(values);
  return {summary.mean, summary.standard_error};
}

}  // namespace rollcast::offline
