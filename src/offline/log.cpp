#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include <fmt/core.h>

#include <rollcast/error.hpp>
#include <rollcast/log.hpp>
#include <rollcast/simulate.hpp>

#include "imitation/labels.hpp"
#include "model/checks.hpp"
#include "model/logged_step.hpp"
#include "model/propensities.hpp"
#include "simulate/batch.hpp"

namespace rollcast {

void Log::check() const {
  model::check_range("the number of instances in a log", tables.instances(), 1, 1);
  std::size_t total = 0;
  for (const LoggedEpisode& episode : episodes) {
    model::check_range("an episode's length", episode.length, 1, steps.size() - total);
    total += episode.length;
  }
  if (episodes.empty() || total != steps.size()) {
    throw InvalidArgument(
        fmt::format("the log has {} steps, and its episodes {}; expected as many, and some",
                    steps.size(), total));
  }
  const core::ModelView view = tables.view();
  for_each_episode([&](const LoggedEpisode& episode, std::span<const LoggedStep> own) {
    for (std::size_t step = 0; step < own.size(); ++step) {
      try {
        model::check_step(tables, view, own[step], step);
      } catch (const InvalidArgument& error) {
        throw InvalidArgument(
            fmt::format("episode {}, step {}: {}", &episode - episodes.data(), step, error.what()));
      }
    }
  });
}

Log sample_log(const Context& context, const Environment& environment, const Policy& policy,
               const LogOptions& options) {
  const Mdp& mdp = environment.tables();
  model::check_range("the number of instances in a log", mdp.instances(), 1, 1);
  const model::Propensities propensities(mdp, policy);
  simulate::check_episodes_end(environment, policy);
  Log log{mdp};
  // An environment plays one episode, so a group lasts as long as its longest.
  constexpr std::uint64_t kGroup = 4096;
  constexpr std::uint64_t kStepsAtATime = 16;
  model::check_range("the number of episodes", options.episodes, 1, kMaxEnvs);
  const Context host = context.for_work(0, 0).without_progress();
  for (std::uint64_t first = 0; first < options.episodes; first += kGroup) {
    std::vector<std::vector<LoggedStep>> played(std::min(kGroup, options.episodes - first));
    log.episodes.resize(first + played.size(), {.ending = Ending::kUnfinished});
    std::vector<std::size_t> playing(played.size());
    std::ranges::iota(playing, 0);
    Simulator simulator(host, environment, policy, {played.size(), options.seed, first});
    while (!playing.empty()) {
      const Trajectories record = simulator.record(kStepsAtATime).to_host();
      std::erase_if(playing, [&](std::size_t env) {
        for (std::uint64_t step = 0; step < record.steps; ++step) {
          const Transition seen = record.at(step, env);
          const At at{static_cast<std::uint32_t>(played[env].size())};
          played[env].push_back(
              {seen.state, seen.action, seen.reward, seen.next_state,
               propensities.of(propensities.observes() ? seen.observation : seen.state, seen.action,
                               at)});
          if (!seen.terminated && !seen.truncated) continue;
          log.episodes[first + env] = {played[env].size(),
                                       seen.terminated ? Ending::kTerminated : Ending::kTruncated};
          return true;
        }
        return false;
      });
    }
    for (const auto& steps : played) log.steps.insert(log.steps.end(), steps.begin(), steps.end());
    const double done =
        static_cast<double>(log.episodes.size()) / static_cast<double>(options.episodes);
    Context::reference().require_memory(
        2.0 * static_cast<double>(log.steps.size()) * sizeof(LoggedStep) / done, "the log");
    context.report(done);
  }
  return log;
}

DataSet labels_of(const Log& log, bool per_step) {
  log.check();
  DataSet data{.per_step = per_step || log.tables.steps() > 1};
  const std::size_t most = data.per_step ? log.tables.horizon().value_or(~0U) : log.steps.size();
  data.counts.reserve(log.steps.size());
  log.for_each_episode([&](const LoggedEpisode& /*episode*/, std::span<const LoggedStep> own) {
    for (std::uint32_t step = 0; step < std::min(own.size(), most); ++step) {
      data.counts.push_back(
          {.step = data.per_step ? step : 0, .state = own[step].state, .label = own[step].action});
    }
  });
  imitation::combine(data.counts);
  return data;
}

}  // namespace rollcast
