#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/log.hpp>

#include "imitation/labels.hpp"
#include "model/checks.hpp"
#include "model/logged_step.hpp"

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
