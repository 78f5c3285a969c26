#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include <rollcast/io.hpp>

#include "io/chunked_file.hpp"

namespace rollcast {
namespace {

struct SavedStep {
  std::uint64_t episode;
  std::uint64_t step;
  LoggedStep taken;
  bool terminated;
  bool truncated;
};

template <class Visit>
void for_each_row(const Log& log, const Visit& visit) {
  std::uint64_t number = 0;
  log.for_each_episode([&](const LoggedEpisode& episode, std::span<const LoggedStep> steps) {
    for (std::size_t step = 0; step < steps.size(); ++step) {
      const Ending ending = step + 1 == steps.size() ? episode.ending : Ending::kUnfinished;
      visit(SavedStep{number, step, steps[step], ending == Ending::kTerminated,
                      ending == Ending::kTruncated});
    }
    ++number;
  });
}

/// The columns that a log may lack.
struct Known {
  bool next_states = true;
  bool propensities = true;
};

void write_table(TableWriter& table, const Log& log, Known known) {
  const Names& states = log.tables.state_names();
  for (const char* column :
       {"episode", "step", "state", "action", "reward", "next_state", "terminated", "truncated"})
    table.cell(column);
  if (known.propensities) table.cell("propensity");
  table.end_row();
  for_each_row(log, [&](const SavedStep& row) {
    const LoggedStep& taken = row.taken;
    table.cell(row.episode)
        .cell(row.step)
        .cell(states[taken.state])
        .cell(log.tables.action_names()[taken.action])
        .cell(taken.reward);
    table.cell(taken.next_state == LoggedStep::kUnknown ? "" : states[taken.next_state])
        .cell(row.terminated)
        .cell(row.truncated);
    if (known.propensities) table.cell(taken.propensity);
    table.end_row();
  });
}

void write_arrays(ArrayWriter& arrays, const Log& log, Known known) {
  const auto column = [&]<class Get>(std::string_view name, const Get& get) {
    using T = std::invoke_result_t<Get, SavedStep>;
    std::vector<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>> list;
    for_each_row(log, [&](const SavedStep& row) { list.push_back(get(row)); });
    if constexpr (std::is_same_v<T, bool>) {
      arrays.append_flags(name, list);
    } else {
      arrays.append(name, list);
    }
  };
  column("episode", [](const SavedStep& row) { return row.episode; });
  column("step", [](const SavedStep& row) { return row.step; });
  column("state", [](const SavedStep& row) { return row.taken.state; });
  column("action", [](const SavedStep& row) { return row.taken.action; });
  column("reward", [](const SavedStep& row) { return row.taken.reward; });
  if (known.next_states)
    column("next_state", [](const SavedStep& row) { return row.taken.next_state; });
  column("terminated", [](const SavedStep& row) { return row.terminated; });
  column("truncated", [](const SavedStep& row) { return row.truncated; });
  if (known.propensities)
    column("propensity", [](const SavedStep& row) { return row.taken.propensity; });
}

}  // namespace

void save_log(const std::filesystem::path& path, const Log& log) {
  log.check();
  Known known;
  for (const LoggedStep& taken : log.steps) {
    known.next_states = known.next_states && taken.next_state != LoggedStep::kUnknown;
    known.propensities = known.propensities && taken.propensity > 0;
  }
  io::ChunkedFile file(path, false);
  for (const LoggedEpisode& episode : log.episodes) {
    if (episode.delay > 0)
      file.place().refuse(
          "the log is a window of steps, which it would no longer show; keep its own file");
  }
  file.admit(log.tables);
  if (file.table() != nullptr) write_table(*file.table(), log, known);
  if (file.arrays() != nullptr) write_arrays(*file.arrays(), log, known);
  file.commit();
}

}  // namespace rollcast
