#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "files/labels.hpp"
#include "files/table_reader.hpp"
#include "files/text.hpp"
#include "io/policy_reader.hpp"
#include "io/policy_tables.hpp"
#include "io/row_checks.hpp"
#include "model/policy_rows.hpp"

namespace rollcast::io {
namespace {

enum : std::uint8_t { kState, kAction, kProbability, kStep, kInstance, kObservation };

constexpr Column kActionColumn{"action", true, "a"};
constexpr Column kProbabilityColumn{"probability", false, "p pr pi prob probs proba chance weight"};
constexpr Column kInstanceColumn{"instance"};
constexpr std::array kMdpColumns{Column{"state", true, "s"}, kActionColumn, kProbabilityColumn,
                                 kStepColumn, kInstanceColumn};
constexpr std::array kBanditColumns{Column{"state", false, "s"}, kActionColumn, kProbabilityColumn,
                                    kStepColumn, kInstanceColumn};
constexpr std::array kPomdpColumns{Column{"state", false, "s"},
                                   kActionColumn,
                                   kProbabilityColumn,
                                   kStepColumn,
                                   kInstanceColumn,
                                   Column{"observation", false, "o obs"}};

/// The action of a row that leaves it empty, as one for a state with no actions may.
constexpr std::uint32_t kBlank = ~0U;

struct PolicyRow {
  std::uint64_t line = 0;
  std::uint64_t instance = 0;
  double probability = 1;
  std::uint32_t step = 0;
  std::uint32_t state = 0;  ///< Or observation.
  std::uint32_t action = 0;
};

std::span<const Column> columns_for(const Mdp& mdp) {
  if (mdp.observations() > 0) return kPomdpColumns;
  return mdp.states() == 1 ? kBanditColumns : kMdpColumns;
}

bool goes_by_observation(const TableReader& table, const Mdp& mdp) {
  if (mdp.observations() == 0) return false;
  if (table.has(kState) == table.has(kObservation)) {
    table.place().refuse(
        fmt::format(R"(the header has {} "observation"; expected one of them)",
                    table.has(kState) ? R"(both "state" and)" : R"(neither "state" nor)"));
  }
  return table.has(kObservation);
}

std::uint64_t read_instance(const TableReader& table) {
  const auto number = parse_integer(table.name(kInstance));
  if (number && *number >= 0) return *number;
  table.place().refuse(
      fmt::format("instance is {}; expected an integer from 0", quote(table.name(kInstance))));
}

/// Reads the whole file, so it is not for a pipe.
bool is_ordered_by_instance(const std::filesystem::path& path, const Mdp& mdp) {
  TableReader table(path, columns_for(mdp));
  for (std::uint64_t last = 0; table.next_row();) {
    const std::uint64_t instance = read_instance(table);
    if (instance < last) return false;
    last = instance;
  }
  return true;
}

/// The probabilities of a file's rows, indexed [instance][step][state][action].
class PolicyTable {
 public:
  PolicyTable(const std::filesystem::path& path, const Mdp& mdp, PolicyShape shape)
      : path_(&path),
        mdp_(&mdp),
        shape_(shape),
        states_(model::table_rows(mdp, shape)),
        choices_(mdp, shape) {
    const std::size_t slots = std::size_t{shape.instances} * shape.steps * states_;
    Place{path_}.require_memory(static_cast<double>(slots) * sizeof(double) * (mdp.actions() + 1),
                                "the policy");
    probabilities_.resize(slots * mdp.actions());
    first_line_.resize(slots);
  }

  void add(const PolicyRow& row, At at) {
    const Place place{path_, row.line};
    if (row.action == kBlank) {
      if (choices_.in(row.state, at).empty()) return;
      place.refuse(fmt::format("action is empty; expected one for {}", describe(row.state, at)));
    }
    if (row.probability > 0 && !choices_.has(row.state, row.action, at) &&
        !choices_.in(row.state, at).empty()) {
      place.refuse(fmt::format("action {} is unavailable in {}", mdp_->action_names()[row.action],
                               describe(row.state, at)));
    }
    distribution(row.state, at)[row.action] += row.probability;
    std::uint64_t& line = first_line_[slot(row.state, at)];
    if (line == 0) line = row.line;
  }

  Policy build() {
    for_each_state(shape_, states_, [&](std::uint32_t state, At at) { complete(state, at); });
    return Place{path_}.blame([&] { return Policy::stochastic(*mdp_, probabilities_, shape_); });
  }

 private:
  /// Checks a state's rows, or supplies the row of a state with only one action.
  void complete(std::uint32_t state, At at) {
    const std::vector<std::uint32_t> actions = choices_.in(state, at);
    if (actions.empty()) return;
    const std::span<double> row = distribution(state, at);
    const Place place{path_, first_line_[slot(state, at)]};
    if (place.line > 0) {
      check_sum(std::accumulate(row.begin(), row.end(), 0.0), place,
                [&] { return describe(state, at); });
    } else if (actions.size() == 1) {
      row[actions.front()] = 1;
    } else {
      place.refuse(fmt::format("there is no row for {}, which has {} actions to choose from",
                               describe(state, at), actions.size()));
    }
  }

  [[nodiscard]] std::string describe(std::uint32_t state, At at) const {
    return model::describe(*mdp_, shape_, state, at);
  }

  [[nodiscard]] std::size_t slot(std::uint32_t state, At at) const {
    return ((std::size_t{at.instance} * shape_.steps + at.step) * states_) + state;
  }

  [[nodiscard]] std::span<double> distribution(std::uint32_t state, At at) {
    return std::span(probabilities_).subspan(slot(state, at) * mdp_->actions(), mdp_->actions());
  }

  const std::filesystem::path* path_;
  const Mdp* mdp_;
  PolicyShape shape_;
  std::uint32_t states_;
  Choices choices_;
  std::vector<double> probabilities_;
  /// [instance][step][state], or 0 for a state with no row.
  std::vector<std::uint64_t> first_line_;
};

/// Streams a file whose rows are ordered by instance, and holds all the rows of any other.
class CsvPolicy : public PolicyReader {
 public:
  CsvPolicy(const std::filesystem::path& path, const Mdp& mdp)
      : path_(&path),
        table_(path, columns_for(mdp)),
        shape_{.observes = goes_by_observation(table_, mdp)},
        states_(model::row_names(mdp, shape_), model::table_rows(mdp, shape_)),
        actions_(mdp.action_names(), mdp.actions()) {
    if (table_.has(kInstance) && is_regular_file(path) && is_ordered_by_instance(path, mdp)) return;
    while (next_row()) rows_.push_back(read_row());
    std::ranges::stable_sort(rows_, {}, &PolicyRow::instance);
  }

  Policy load(const Mdp& chunk) override {
    const bool numbered = table_.has(kInstance);
    const std::span<const PolicyRow> rows = numbered ? rows_of(InstanceRange::of(chunk)) : rows_;
    const std::uint32_t steps = count_steps(rows, *path_);
    const auto horizon = chunk.horizon();
    if (table_.has(kStep) && (!horizon || *horizon > steps)) {
      Place{path_}.refuse(fmt::format(
          "the policy ends at step {}, so it needs a horizon of at most {}; the model's is {}",
          steps - 1, steps, horizon ? std::to_string(*horizon) : "unlimited"));
    }
    shape_.steps = std::min(steps, horizon.value_or(1));
    shape_.instances = numbered ? chunk.instances() : 1;

    PolicyTable table(*path_, chunk, shape_);
    for (const PolicyRow& row : rows) {
      const std::uint64_t slot = numbered ? row.instance - chunk.first_instance() : 0;
      if (row.step < shape_.steps) table.add(row, {row.step, static_cast<std::uint32_t>(slot)});
    }
    return table.build();
  }

 private:
  bool next_row() {
    at_end_ = at_end_ || !table_.next_row();
    return !at_end_;
  }

  PolicyRow read_row() {
    PolicyRow row{.line = table_.place().line};
    if (table_.has(kInstance)) row.instance = read_instance(table_);
    const std::size_t sight = shape_.observes ? kObservation : kState;
    if (table_.has(sight)) row.state = table_.one_of(sight, states_);
    row.action = table_.blank(kAction) ? kBlank : table_.one_of(kAction, actions_);
    if (table_.has(kProbability) && row.action != kBlank) {
      row.probability = table_.probability(kProbability);
    }
    if (table_.has(kStep)) row.step = table_.index(kStep);
    return row;
  }

  std::span<const PolicyRow> rows_of(InstanceRange wanted) {
    const auto first_of = [&](std::uint64_t instance) {
      return std::ranges::lower_bound(rows_, instance, {}, &PolicyRow::instance);
    };
    if (!at_end_) rows_.erase(rows_.begin(), first_of(wanted.first));
    while ((rows_.empty() || rows_.back().instance < wanted.end()) && next_row()) {
      if (read_instance(table_) >= wanted.first) rows_.push_back(read_row());
    }
    const std::span<const PolicyRow> rows(first_of(wanted.first), first_of(wanted.end()));

    std::uint64_t missing = wanted.first;
    for (const PolicyRow& row : rows) missing += row.instance == missing ? 1 : 0;
    if (missing < wanted.end()) {
      Place{path_}.refuse(fmt::format("there is no row for instance {}", missing));
    }
    return rows;
  }

  const std::filesystem::path* path_;
  TableReader table_;
  PolicyShape shape_;
  Labels states_;
  Labels actions_;
  std::vector<PolicyRow> rows_;  ///< Ordered by instance.
  bool at_end_ = false;
};

}  // namespace

std::unique_ptr<PolicyReader> open_csv_policy(const std::filesystem::path& path, const Mdp& mdp) {
  return std::make_unique<CsvPolicy>(path, mdp);
}

}  // namespace rollcast::io
