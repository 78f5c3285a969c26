#include <algorithm>
#include <numeric>
#include <vector>

#include <rollcast/log.hpp>
#include <rollcast/simulate.hpp>

#include "model/checks.hpp"
#include "model/propensities.hpp"
#include "simulate/episodes.hpp"

namespace rollcast {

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

}  // namespace rollcast
