#include "io/log_rows.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "files/place.hpp"
#include "files/text.hpp"
#include "model/distribution.hpp"
#include "model/logged_step.hpp"

namespace rollcast::io {
namespace {

using Row = LogRows::Row;

/// Without a column for them, an episode lasts until a flag or until the steps begin again. With no
/// sign of episodes at all, as in a bandit's log, each row is one.
void number_episodes(LogRows& log) {
  const bool apart = !log.has_step && !log.has_flags && !log.has_next_state;
  for (std::size_t i = 1; i < log.rows.size(); ++i) {
    const Row& last = log.rows[i - 1];
    Row& row = log.rows[i];
    if (row.env != last.env && !apart) {
      log.refuse(
          row, "env changes; expected a column \"episode\", to tell the environments' steps apart");
    }
    const bool moved = !log.has_step && !log.has_flags && last.taken.next_state != row.taken.state;
    row.episode = last.episode + (apart || moved || last.terminated || last.truncated ||
                                          (log.has_step && row.step <= last.step)
                                      ? 1
                                      : 0);
  }
}

void check_follows(const LogRows& log, const Mdp& tables, const Row& last, const Row& row) {
  if (log.has_step && row.step != last.step + 1) {
    log.refuse(
        row,
        fmt::format("step {} follows step {} of its episode; expected each step once, with no gaps",
                    row.step, last.step));
  }
  if (last.terminated || last.truncated)
    log.refuse(last, "the episode ends here, but has later rows");
  if (last.taken.next_state != LoggedStep::kUnknown && last.taken.next_state != row.taken.state) {
    log.refuse(row, fmt::format("state is {}, but the step before led to {}",
                                quote(tables.state_names()[row.taken.state]),
                                quote(tables.state_names()[last.taken.next_state])));
  }
}

Ending ending_of(const LogRows& log, const Row& last) {
  if (last.terminated || !log.has_flags) return Ending::kTerminated;
  return last.truncated ? Ending::kTruncated : Ending::kUnfinished;
}

bool can_end(const core::ModelView& model, const LoggedStep& taken, std::size_t step) {
  const core::Range outcomes = model.outcomes(
      model.first_row(0, static_cast<std::uint32_t>(step), taken.state) + taken.action);
  for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
    if (model.terminal(i)) return true;
  }
  return false;
}

/// Without flags, an episode was cut if the model cannot end there; or if lengths pile up at its
/// own, the longest, and others go on from its last state.
void find_cuts(Log& log) {
  const std::size_t longest = std::ranges::max(log.episodes, {}, &LoggedEpisode::length).length;
  const auto count = [&](std::size_t length) {
    return std::ranges::count(log.episodes, length, &LoggedEpisode::length);
  };
  const bool piles_up = count(longest) > 2 * count(longest - 1) + 4;
  std::vector<bool> goes_on(log.tables.states());
  log.for_each_episode([&](const LoggedEpisode& /*episode*/, std::span<const LoggedStep> steps) {
    for (const LoggedStep& taken : steps.first(steps.size() - 1)) goes_on[taken.state] = true;
  });
  const core::ModelView model = log.tables.view();
  std::size_t end = 0;
  for (LoggedEpisode& episode : log.episodes) {
    const LoggedStep& last = log.steps[(end += episode.length) - 1];
    const std::size_t step = std::min<std::size_t>(episode.length, model.steps) - 1;
    if (!can_end(model, last, step) ||
        (piles_up && episode.length == longest && goes_on[last.state])) {
      episode.ending = Ending::kTruncated;
    }
  }
}

}  // namespace

void LogRows::refuse(const Row& row, const std::string& cause) const {
  if (has_lines) Place{path, row.line}.refuse(cause);
  Place{path}.refuse(fmt::format("row {}: {}", row.line, cause));
}

void LogRows::require_room_for(std::uint64_t count) const {
  Place{path}.blame([&] { model::check_range("the number of rows", count, 0, kMaxLogRows); });
  Place{path}.require_memory(2.5 * sizeof(Row) * static_cast<double>(count), "the log");
}

void LogRows::set_propensity(Row& row, double propensity) const {
  const bool valid = propensity > 0 && propensity <= 1 + model::kSumTolerance;  // False for NaN.
  if (!valid) {
    refuse(row, fmt::format("propensity is {}; expected a probability above 0{}", propensity,
                            propensity < 0 ? ", and not its logarithm" : ""));
  }
  row.taken.propensity = std::min(propensity, 1.0);
}

Log assemble(LogRows log, const Mdp& tables) {
  if (!log.has_episode) number_episodes(log);
  std::vector<Row>& rows = log.rows;
  const auto place = [](const Row& row) { return std::uint64_t{row.episode} << 32 | row.step; };
  if (!std::ranges::is_sorted(rows, {}, place)) std::ranges::stable_sort(rows, {}, place);
  const std::uint32_t first_step = std::ranges::min(rows, {}, &Row::step).step;

  Log made{tables};
  made.steps.reserve(rows.size());
  const core::ModelView view = tables.view();
  std::unordered_map<std::uint32_t, std::uint64_t> clocks;  // Of each environment.
  // In a window of steps, only an environment's last episode can be unfinished.
  std::unordered_set<std::uint32_t> stopped;
  bool is_window = true;
  for (std::size_t i = 0, begin = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    if (i > begin) {
      check_follows(log, tables, rows[i - 1], row);
      made.steps.back().next_state = row.taken.state;
    } else if (row.step != first_step) {
      log.refuse(
          row,
          fmt::format("this episode begins at step {}, and another at {}; expected whole episodes",
                      row.step, first_step));
    }
    try {
      model::check_step(tables, view, row.taken, i - begin);
    } catch (const InvalidArgument& error) {
      log.refuse(row, error.what());
    }
    made.steps.push_back(row.taken);
    if (i + 1 < rows.size() && rows[i + 1].episode == row.episode) continue;
    LoggedEpisode& episode =
        made.episodes.emplace_back(LoggedEpisode{i + 1 - begin, ending_of(log, row)});
    if (log.has_env) {
      episode.delay = std::exchange(clocks[row.env], clocks[row.env] + episode.length);
      is_window = is_window && !stopped.contains(row.env);
      if (episode.ending == Ending::kUnfinished) stopped.insert(row.env);
    }
    begin = i + 1;
  }
  for (LoggedEpisode& episode : made.episodes) episode.delay = is_window ? episode.delay : 0;
  if (!log.has_flags) find_cuts(made);
  return made;
}

}  // namespace rollcast::io
