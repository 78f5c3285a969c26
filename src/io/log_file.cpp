#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/io/log_file.hpp>
#include <rollcast/mdp_builder.hpp>

#include "files/cells.hpp"
#include "files/format.hpp"
#include "files/npz_reader.hpp"
#include "files/table_reader.hpp"
#include "io/log_rows.hpp"
#include "model/stand_in.hpp"

namespace rollcast {
namespace io {
namespace {

/// What a policy in a .npy or a .npz says of the model.
struct PolicyAxes {
  std::uint64_t states = 0;
  std::uint64_t actions = 0;
  Names state_names;
  Names action_names;
};

PolicyAxes axes_of(NpyReader array, bool stochastic) {
  const Shape shape = array.shape();
  if (shape.size() < (stochastic ? 2 : 1)) array.refuse_shape("an axis of states");
  if (stochastic) return {shape[shape.size() - 2], shape.back()};
  PolicyAxes axes{shape.back(), 1};
  array.for_each_nonzero([&](const Shape& /*index*/, double action) {
    if (action > 0 && action < kMaxRows)
      axes.actions = std::max(axes.actions, static_cast<std::uint64_t>(action) + 1);
  });
  return axes;
}

std::optional<PolicyAxes> read_policy_axes(const std::filesystem::path& path) {
  using enum Format;
  const Format format = path.empty() ? kCsv : format_of(path, {kCsv, kTsv, kNpy, kNpz});
  if (format == kNpy) return axes_of(NpyReader(path), NpyReader(path).shape().size() > 1);
  if (format != kNpz) return std::nullopt;
  const NpzReader file(path);
  const bool stochastic = file.has("probability");
  PolicyAxes axes = axes_of(file.open(stochastic ? "probability" : "action"), stochastic);
  axes.state_names = file.names_in("state_names");
  axes.action_names = file.names_in("action_names");
  return axes;
}

void add_labels_of_policy(const std::filesystem::path& path, LogRows& log) {
  TableReader table(
      path, std::array{Column{"state", log.states.size() > 1, "s"}, Column{"action", true, "a"}});
  while (table.next_row()) {
    if (table.has(0)) log.states.add(table.name(0));
    if (!table.blank(1)) log.actions.add(table.name(1));
  }
}

/// An array goes by numbers from 0, so `labels` must be those, and lack none.
void add_numbers(Labels& labels, std::uint64_t count, const Place& policy) {
  for (std::uint32_t id = 0; id < labels.size(); ++id) {
    const auto number = parse_integer(labels[id]);
    if (!number || *number < 0)
      policy.refuse(
          fmt::format("it goes by numbers, and the log has {}; expected the model too, or a CSV",
                      quote(labels[id])));
    count = std::max<std::uint64_t>(count, *number + 1);
  }
  policy.require_memory(200.0 * static_cast<double>(count), "the states and actions");
  for (std::uint64_t number = 0; number < count; ++number) labels.add(std::to_string(number));
}

void fit_labels_to(const PolicyAxes& axes, const Place& policy, LogRows& log) {
  const bool from_one = log.has_lines && axes.state_names.empty() && !log.states.find("0") &&
                        !log.actions.find("0") && log.actions.find("1");
  if (from_one)
    policy.refuse(
        "it counts from 0, and the log may count from 1; expected the model too, or a CSV");
  if (axes.state_names.empty() && !log.names_states) add_numbers(log.states, axes.states, policy);
  if (axes.action_names.empty() && !log.names_actions)
    add_numbers(log.actions, axes.actions, policy);
}

/// Numbers the labels, and makes a model in which each state that the log acts in has all actions.
Mdp stand_in_for(LogRows& log) {
  const Labels::Numbering states = log.states.number();
  const Labels::Numbering actions = log.actions.number();
  std::vector<bool> acts(log.states.size());
  for (LogRows::Row& row : log.rows) {
    LoggedStep& taken = row.taken;
    taken.state = states.index[taken.state];
    taken.action = actions.index[taken.action];
    if (taken.next_state != LoggedStep::kUnknown) taken.next_state = states.index[taken.next_state];
    acts[taken.state] = true;
  }
  return Place{log.path}.blame([&] {
    return model::stand_in({.shape = {.states = log.states.size(), .actions = log.actions.size()},
                            .state_names = states.names,
                            .action_names = actions.names},
                           acts);
  });
}

/// The length at which episodes were cut, if there is one. Only if `guesses` does an unfinished one
/// count.
std::optional<std::uint32_t> horizon_of(const Log& log, bool guesses) {
  const std::size_t longest = std::ranges::max(log.episodes, {}, &LoggedEpisode::length).length;
  bool cut = false;
  for (const LoggedEpisode& episode : log.episodes) {
    if (episode.ending == Ending::kTruncated && episode.length < longest) return std::nullopt;
    cut = cut || episode.ending == Ending::kTruncated ||
          (guesses && episode.ending == Ending::kUnfinished && episode.length == longest);
  }
  return cut ? std::optional(static_cast<std::uint32_t>(longest)) : std::nullopt;
}

}  // namespace
}  // namespace io

Log load_log(const std::filesystem::path& path, const LoadLogOptions& options) {
  const std::optional<Mdp>& model = options.model;
  const std::optional<io::PolicyAxes> axes =
      model ? std::nullopt : io::read_policy_axes(options.policy);
  const Names states = model ? model->state_names() : axes.value_or(io::PolicyAxes{}).state_names;
  const Names actions =
      model ? model->action_names() : axes.value_or(io::PolicyAxes{}).action_names;
  if (model && model->instances() > 1) {
    throw InvalidArgument(
        fmt::format("the model has {} instances; expected one for a log", model->instances()));
  }
  io::LogRows rows{
      .path = &path,
      .states = {states, model ? model->states() : static_cast<std::uint32_t>(states.size())},
      .actions = {actions, model ? model->actions() : static_cast<std::uint32_t>(actions.size())},
      .closed = model.has_value()};
  if (io::holds_arrays(path)) {
    io::read_npz_log(rows, options, states, actions);
  } else {
    io::read_csv_log(rows, options);
  }
  if (axes) {
    io::fit_labels_to(*axes, {&options.policy}, rows);
  } else if (!model && !options.policy.empty()) {
    io::add_labels_of_policy(options.policy, rows);
  }
  const Mdp tables = model ? *model : io::stand_in_for(rows);
  Log log = io::assemble(std::move(rows), tables);
  if (!tables.horizon()) log.tables = tables.with_horizon(io::horizon_of(log, !model));
  return log;
}

}  // namespace rollcast
