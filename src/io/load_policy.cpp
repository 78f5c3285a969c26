#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>

#include <rollcast/io.hpp>

#include "io/labels.hpp"
#include "io/row_checks.hpp"
#include "io/table_reader.hpp"
#include "io/text.hpp"

namespace rollcast {
namespace io {
namespace {

enum : std::uint8_t { kState, kAction, kProbability, kStep };

constexpr std::array kColumns{
    Column{"state", true, "s"}, Column{"action", true, "a"},
    Column{"probability", false, "p pr pi prob probs proba chance weight"}, kStepColumn};

struct Row {
  std::uint64_t line = 0;
  double probability = 1;
  std::uint32_t step = 0;
  std::uint32_t state = 0;
  std::uint32_t action = 0;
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

std::vector<Row> read_rows(TableReader& table, const Mdp& mdp) {
  const Labels states(mdp.state_names(), mdp.states());
  const Labels actions(mdp.action_names(), mdp.actions());
  std::vector<Row> rows;
  while (table.next_row()) {
    Row row{.line = table.place().line,
            .state = look_up(table, kState, states),
            .action = look_up(table, kAction, actions)};
    if (table.has(kProbability)) row.probability = table.probability(kProbability);
    if (table.has(kStep)) row.step = table.index(kStep);
    rows.push_back(row);
  }
  return rows;
}

/// The probabilities of a file's rows, indexed [step][state][action].
class PolicyTable {
 public:
  PolicyTable(const std::filesystem::path& path, const Mdp& mdp, std::uint32_t steps)
      : path_(&path),
        mdp_(&mdp),
        steps_(steps),
        probabilities_(std::size_t{steps} * mdp.states() * mdp.actions()),
        first_line_(std::size_t{steps} * mdp.states()) {}

  void add(const Row& row) {
    if (row.probability > 0 && !available(row.step, row.state, row.action) &&
        !choices(row.step, row.state).empty()) {
      Place{path_, row.line}.refuse(fmt::format("action {} is unavailable in {}",
                                                mdp_->action_names()[row.action],
                                                mdp_->describe(row.state, {.step = row.step})));
    }
    distribution(row.step, row.state)[row.action] += row.probability;
    std::uint64_t& line = first_line_[slot(row.step, row.state)];
    if (line == 0) line = row.line;
  }

  Policy build() {
    for (std::uint32_t step = 0; step < steps_; ++step) {
      for (std::uint32_t state = 0; state < mdp_->states(); ++state) complete(step, state);
    }
    return Place{path_}.blame(
        [&] { return Policy::stochastic(*mdp_, probabilities_, {.steps = steps_}); });
  }

 private:
  /// Checks a state's rows, or supplies the row of a state with only one action.
  void complete(std::uint32_t step, std::uint32_t state) {
    const std::vector<std::uint32_t> actions = choices(step, state);
    if (actions.empty()) return;
    const std::span<double> row = distribution(step, state);
    const Place place{path_, first_line_[slot(step, state)]};
    const auto describe = [&] { return mdp_->describe(state, {.step = step}); };
    if (place.line > 0) {
      check_sum(std::accumulate(row.begin(), row.end(), 0.0), place, describe);
    } else if (actions.size() == 1) {
      row[actions.front()] = 1;
    } else {
      place.refuse(fmt::format("there is no row for {}, which has {} actions to choose from",
                               describe(), actions.size()));
    }
  }

  /// A policy without steps acts at every step of the model.
  [[nodiscard]] bool available(std::uint32_t step, std::uint32_t state,
                               std::uint32_t action) const {
    if (steps_ > 1 || mdp_->steps() == 1) return mdp_->available(state, action, {.step = step});
    for (std::uint32_t any = 0; any < mdp_->horizon().value_or(1); ++any) {
      if (mdp_->available(state, action, {.step = any})) return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<std::uint32_t> choices(std::uint32_t step, std::uint32_t state) const {
    std::vector<std::uint32_t> actions;
    for (std::uint32_t action = 0; action < mdp_->actions(); ++action) {
      if (available(step, state, action)) actions.push_back(action);
    }
    return actions;
  }

  [[nodiscard]] std::size_t slot(std::uint32_t step, std::uint32_t state) const {
    return (std::size_t{step} * mdp_->states()) + state;
  }

  [[nodiscard]] std::span<double> distribution(std::uint32_t step, std::uint32_t state) {
    return std::span(probabilities_).subspan(slot(step, state) * mdp_->actions(), mdp_->actions());
  }

  const std::filesystem::path* path_;
  const Mdp* mdp_;
  std::uint32_t steps_;
  std::vector<double> probabilities_;
  std::vector<std::uint64_t> first_line_;  ///< [step][state], or 0 for a state with no row.
};

}  // namespace
}  // namespace io

Policy load_policy(const std::filesystem::path& path, const Mdp& mdp) {
  io::TableReader file(path, io::kColumns);
  const std::vector<io::Row> rows = io::read_rows(file, mdp);
  const std::uint32_t steps = io::count_steps(rows, path);
  const auto horizon = mdp.horizon();
  if (file.has(io::kStep) && (!horizon || *horizon > steps)) {
    io::Place{&path}.refuse(fmt::format(
        "the policy ends at step {}, so it needs a horizon of at most {}; the model's is {}",
        steps - 1, steps, horizon ? std::to_string(*horizon) : "unlimited"));
  }

  // The steps beyond a model's last table can never be played.
  const std::uint32_t kept_steps = mdp.steps() > 1 ? std::min(steps, mdp.steps()) : steps;
  io::PolicyTable table(path, mdp, kept_steps);
  for (const io::Row& row : rows) {
    if (row.step < kept_steps) table.add(row);
  }
  return table.build();
}

}  // namespace rollcast
