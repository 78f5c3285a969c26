#include "io/load_csv_policy.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "io/labels.hpp"
#include "io/policy_tables.hpp"
#include "io/row_checks.hpp"
#include "io/table_reader.hpp"
#include "io/text.hpp"

namespace rollcast::io {
namespace {

enum : std::uint8_t { kState, kAction, kProbability, kStep, kInstance };

constexpr std::array kColumns{
    Column{"state", true, "s"}, Column{"action", true, "a"},
    Column{"probability", false, "p pr pi prob probs proba chance weight"}, kStepColumn,
    Column{"instance", false}};

/// The action of a row that leaves it empty, as one for a state with no actions may.
constexpr std::uint32_t kBlank = ~0U;

struct Row {
  std::uint64_t line = 0;
  double probability = 1;
  std::uint32_t step = 0;
  std::uint32_t instance = 0;
  std::uint32_t state = 0;
  std::uint32_t action = 0;

  [[nodiscard]] At at() const { return {step, instance}; }
};

std::uint32_t look_up(const TableReader& table, std::size_t column, const Labels& labels) {
  const std::string_view name = table.name(column);
  if (const auto id = labels.find(name)) return *id;

  constexpr std::uint32_t kMostListed = 8;
  std::string known = labels[0];
  for (std::uint32_t id = 1; id < std::min(labels.size(), kMostListed); ++id) {
    known += ", " + labels[id];
  }
  if (labels.size() > kMostListed) known += ", ..., " + labels[labels.size() - 1];
  table.place().refuse(
      fmt::format("the model has no {} {}; it has {}", kColumns[column].name, quote(name), known));
}

std::uint64_t read_instance(const TableReader& table) {
  const auto number = parse_integer(table.name(kInstance));
  if (number && *number >= 0) return *number;
  table.place().refuse(
      fmt::format("instance is {}; expected an integer from 0", quote(table.name(kInstance))));
}

/// The rows for the instances of `mdp`.
std::vector<Row> read_rows(TableReader& table, const Mdp& mdp) {
  const Labels states(mdp.state_names(), mdp.states());
  const Labels actions(mdp.action_names(), mdp.actions());
  std::vector<Row> rows;
  while (table.next_row()) {
    Row row{.line = table.place().line};
    if (table.has(kInstance)) {
      const std::uint64_t slot = read_instance(table) - mdp.first_instance();  // May wrap.
      if (slot >= mdp.instances()) continue;
      row.instance = static_cast<std::uint32_t>(slot);
    }
    row.state = look_up(table, kState, states);
    row.action = table.blank(kAction) ? kBlank : look_up(table, kAction, actions);
    if (table.has(kProbability) && row.action != kBlank)
      row.probability = table.probability(kProbability);
    if (table.has(kStep)) row.step = table.index(kStep);
    rows.push_back(row);
  }
  return rows;
}

void check_each_instance_has_rows(const std::vector<Row>& rows, const Mdp& mdp, Place file) {
  std::vector<bool> seen(mdp.instances());
  for (const Row& row : rows) seen[row.instance] = true;
  const auto missing = std::ranges::find(seen, false);
  if (missing == seen.end()) return;
  file.refuse(fmt::format("there is no row for instance {}",
                          mdp.first_instance() + (missing - seen.begin())));
}

/// The probabilities of a file's rows, indexed [instance][step][state][action].
class PolicyTable {
 public:
  PolicyTable(const std::filesystem::path& path, const Mdp& mdp, PolicyShape shape)
      : path_(&path), mdp_(&mdp), shape_(shape), choices_(mdp, shape) {
    const std::size_t slots = std::size_t{shape.instances} * shape.steps * mdp.states();
    Place{path_}.blame([&] {
      Context::reference().require_memory(
          static_cast<double>(slots) * sizeof(double) * (mdp.actions() + 1), "the policy");
    });
    probabilities_.resize(slots * mdp.actions());
    first_line_.resize(slots);
  }

  void add(const Row& row) {
    const Place place{path_, row.line};
    if (row.action == kBlank) {
      if (choices_.in(row.state, row.at()).empty()) return;
      place.refuse(
          fmt::format("action is empty; expected one for {}", mdp_->describe(row.state, row.at())));
    }
    if (row.probability > 0 && !choices_.has(row.state, row.action, row.at()) &&
        !choices_.in(row.state, row.at()).empty()) {
      place.refuse(fmt::format("action {} is unavailable in {}", mdp_->action_names()[row.action],
                               mdp_->describe(row.state, row.at())));
    }
    distribution(row.state, row.at())[row.action] += row.probability;
    std::uint64_t& line = first_line_[slot(row.state, row.at())];
    if (line == 0) line = row.line;
  }

  Policy build() {
    for_each_state(shape_, mdp_->states(),
                   [&](std::uint32_t state, At at) { complete(state, at); });
    return Place{path_}.blame([&] { return Policy::stochastic(*mdp_, probabilities_, shape_); });
  }

 private:
  /// Checks a state's rows, or supplies the row of a state with only one action.
  void complete(std::uint32_t state, At at) {
    const std::vector<std::uint32_t> actions = choices_.in(state, at);
    if (actions.empty()) return;
    const std::span<double> row = distribution(state, at);
    const Place place{path_, first_line_[slot(state, at)]};
    const auto describe = [&] { return mdp_->describe(state, at); };
    if (place.line > 0) {
      check_sum(std::accumulate(row.begin(), row.end(), 0.0), place, describe);
    } else if (actions.size() == 1) {
      row[actions.front()] = 1;
    } else {
      place.refuse(fmt::format("there is no row for {}, which has {} actions to choose from",
                               describe(), actions.size()));
    }
  }

  [[nodiscard]] std::size_t slot(std::uint32_t state, At at) const {
    return ((std::size_t{at.instance} * shape_.steps + at.step) * mdp_->states()) + state;
  }

  [[nodiscard]] std::span<double> distribution(std::uint32_t state, At at) {
    return std::span(probabilities_).subspan(slot(state, at) * mdp_->actions(), mdp_->actions());
  }

  const std::filesystem::path* path_;
  const Mdp* mdp_;
  PolicyShape shape_;
  Choices choices_;
  std::vector<double> probabilities_;
  std::vector<std::uint64_t>
      first_line_;  ///< [instance][step][state], or 0 for a state with no row.
};

}  // namespace

Policy load_csv_policy(const std::filesystem::path& path, const Mdp& mdp) {
  TableReader file(path, kColumns);
  const std::vector<Row> rows = read_rows(file, mdp);
  if (file.has(kInstance)) check_each_instance_has_rows(rows, mdp, {&path});
  const std::uint32_t steps = count_steps(rows, path);
  const auto horizon = mdp.horizon();
  if (file.has(kStep) && (!horizon || *horizon > steps)) {
    Place{&path}.refuse(fmt::format(
        "the policy ends at step {}, so it needs a horizon of at most {}; the model's is {}",
        steps - 1, steps, horizon ? std::to_string(*horizon) : "unlimited"));
  }

  // The steps beyond a model's last table can never be played.
  const PolicyShape shape{.steps = mdp.steps() > 1 ? std::min(steps, mdp.steps()) : steps,
                          .instances = file.has(kInstance) ? mdp.instances() : 1};
  PolicyTable table(path, mdp, shape);
  for (const Row& row : rows) {
    if (row.step < shape.steps) table.add(row);
  }
  return table.build();
}

}  // namespace rollcast::io
