#include "imitation/data_set_file.hpp"

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include <rollcast/io/table_writer.hpp>

#include "files/columns.hpp"

namespace rollcast {
namespace {

constexpr auto kCountColumns = [](auto& row, const auto& visit) {
  visit("repeat", row.repeat);
  visit("instance", row.instance);
  visit("step", row.step);
  visit("state", row.state);
  visit("label", row.label);
  visit("count", row.count);
};

constexpr auto kTrajectoryColumns = [](auto& row, const auto& visit) {
  visit("repeat", row.repeat);
  visit("round", row.round);
  visit("instance", row.instance);
  visit("replica", row.replica);
  visit("step", row.step);
  visit("state", row.state);
  visit("label", row.label);
  visit("action", row.action);
  visit("reward", row.reward);
  visit("next_state", row.next_state);
  visit("terminated", row.terminated);
  visit("truncated", row.truncated);
  visit("expert_acted", row.expert_acted);
};

/// What tells that labels are meant for a model. Its probabilities and rewards may differ.
std::array<std::pair<std::string_view, std::uint64_t>, 3> sizes_of(const Mdp& mdp) {
  return {{{"states", mdp.states()},
           {"actions", mdp.actions()},
           {"first_instance", mdp.first_instance()}}};
}

template <class Row, class Columns>
void write_table(const std::filesystem::path& path, const Mdp& mdp, const std::vector<Row>& rows,
                 const Columns& columns) {
  TableWriter table(path);
  const Row sample{};
  columns(sample, [&](std::string_view name, auto /*field*/) { table.cell(name); });
  table.end_row();
  for (const Row& row : rows) {
    columns(row, [&]<class T>(std::string_view name, T field) {
      if constexpr (std::is_same_v<T, std::uint32_t>) {
        const bool is_action = name == "label" || name == "action";
        const Names& names = is_action ? mdp.action_names() : mdp.state_names();
        if ((is_action || name.ends_with("state")) && field < names.size()) {
          table.cell(names[field]);
          return;
        }
      }
      table.cell(field);
    });
    table.end_row();
  }
  table.commit();
}

}  // namespace

void io::write_data_set(ArrayWriter& file, const Mdp& mdp, const DataSet& data) {
  for (const auto& [name, size] : sizes_of(mdp)) file.add_scalar(name, size);
  file.add_names("state_names", mdp.state_names());
  file.add_names("action_names", mdp.action_names());
  file.add_scalar("per_step", data.per_step);
  write_columns(file, "count_", data.counts, kCountColumns);
  if (!data.trajectories.empty()) write_columns(file, "", data.trajectories, kTrajectoryColumns);
}

DataSet io::read_data_set(const NpzReader& file, const Mdp& mdp) {
  for (const auto& [name, size] : sizes_of(mdp)) {
    const std::uint64_t saved = file.has(name) ? file.open(name).integer(kLargestExact) : size;
    if (saved == size) continue;
    file.place().refuse(fmt::format("its {} is {}, and the model's is {}", name, saved, size));
  }
  const auto check_names = [&](std::string_view name, const Names& names, std::uint32_t count) {
    if (!file.has(name) || file.open(name).names(count) == names) return;
    file.place().refuse(fmt::format("its {} are not the model's, or not in the same order", name));
  };
  check_names("state_names", mdp.state_names(), mdp.states());
  check_names("action_names", mdp.action_names(), mdp.actions());

  DataSet data{.per_step = file.open("per_step").integer(1) == 1,
               .counts = read_columns<LabelCount>(file, "count_", kCountColumns)};
  if (file.has("label"))
    data.trajectories = read_columns<Demonstration>(file, "", kTrajectoryColumns);
  return data;
}

void io::write_data_set_table(const std::filesystem::path& path, const Mdp& mdp,
                              const DataSet& data) {
  if (data.trajectories.empty()) return write_table(path, mdp, data.counts, kCountColumns);
  write_table(path, mdp, data.trajectories, kTrajectoryColumns);
}

}  // namespace rollcast
