#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <rollcast/io.hpp>

#include "files/labels.hpp"
#include "files/table_reader.hpp"
#include "files/text.hpp"
#include "io/row_checks.hpp"
#include "model/controller_graph.hpp"

namespace rollcast {
namespace io {
namespace {

enum : std::uint8_t { kNode, kAction, kObservation, kNextNode, kProbability };

constexpr std::array kControllerColumns{
    Column{"node", true, "n memory"}, Column{"action", true, "a"},
    Column{"observation", true, "o obs"}, Column{"next_node", true, "next to"},
    Column{"probability", false, "p pr prob probs proba chance weight"}};

constexpr std::uint32_t kAny = Controller::kAny;

/// An empty cell is kAny.
struct ControllerRow {
  std::uint64_t line;
  std::uint32_t node;
  std::uint32_t action;
  std::uint32_t observation;
  std::uint32_t next_node;
  double probability;
};

class ControllerFile {
 public:
  ControllerFile(const std::filesystem::path& path, const Mdp& mdp) : path_(&path) {
    const Labels actions(mdp.action_names(), mdp.actions());
    const Labels sights(model::sight_names(mdp), model::sight_count(mdp));
    TableReader table(path, kControllerColumns);
    const auto node = [&](std::size_t column) {
      return table.blank(column) ? kAny : nodes_.add(table.name(column));
    };
    while (table.next_row()) {
      rows_.push_back({table.place().line, node(kNode),
                       table.blank(kAction) ? kAny : table.one_of(kAction, actions),
                       table.blank(kObservation) ? kAny : table.one_of(kObservation, sights),
                       node(kNextNode),
                       table.blank(kProbability) ? 1 : table.probability(kProbability)});
    }
  }

  Controller build() && {
    for (const ControllerRow& row : rows_) add(row);
    take_actions_from_links();
    check_sums();
    std::vector<std::string> names(nodes_.size());
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) names[node] = nodes_[node];
    made_.node_names = Names(std::move(names));
    return std::move(made_);
  }

 private:
  void add(const ControllerRow& row) {
    if (row.node == kAny) {
      if (row.action != kAny || row.next_node == kAny || !made_.acts.empty() ||
          !made_.links.empty()) {
        place(row).refuse(
            "node is empty; expected one or, for a start in the first rows, a next_node and no "
            "action");
      }
      made_.starts.push_back({row.next_node, row.probability, row.observation});
    } else if (row.next_node == kAny) {
      if (row.action == kAny || row.observation != kAny) {
        place(row).refuse(
            "next_node is empty; expected one or, for a node's action, an action and no "
            "observation");
      }
      made_.acts.push_back({row.node, row.action, row.probability});
    } else {
      made_.links.push_back(
          {row.node, row.observation, row.next_node, row.probability, row.action});
    }
  }

  /// A node with no row for its actions takes the one that its links name.
  void take_actions_from_links() {
    std::vector<bool> has_rows(nodes_.size());
    for (const Controller::Act& act : made_.acts) has_rows[act.node] = true;
    std::vector<std::uint32_t> named(nodes_.size(), kAny);
    for (const ControllerRow& row : rows_) {
      if (row.node == kAny || row.action == kAny || has_rows[row.node] ||
          named[row.node] == row.action)
        continue;
      if (named[row.node] != kAny) {
        place(row).refuse(
            fmt::format("node {} has links for two actions; expected a row for the probability of "
                        "each, with no next_node",
                        quote(nodes_[row.node])));
      }
      named[row.node] = row.action;
      made_.acts.push_back({row.node, row.action});
    }
    for (const ControllerRow& row : rows_) {
      for (const std::uint32_t node : {row.node, row.next_node}) {
        if (node == kAny || has_rows[node] || named[node] != kAny) continue;
        place(row).refuse(fmt::format("node {} has no action; expected a row that gives one",
                                      quote(nodes_[node])));
      }
    }
    // A link for the node's only action holds for any, so the two ways to write it are one.
    for (Controller::Link& link : made_.links)
      link.action = has_rows[link.node] ? link.action : kAny;
    for (ControllerRow& row : rows_)
      row.action = row.node == kAny || has_rows[row.node] ? row.action : kAny;
  }

  void check_sums() const {
    std::map<std::array<std::uint32_t, 4>, double> sums;
    const auto sum = [&](const ControllerRow& row) -> double& {
      if (row.next_node == kAny) return sums[{0, row.node}];
      return sums[{1, row.node, row.action, row.observation}];
    };
    for (const ControllerRow& row : rows_) sum(row) += row.probability;
    for (const ControllerRow& row : rows_) {
      check_sum(sum(row), place(row), [&]() -> std::string {
        if (row.node == kAny) return "this start";
        return (row.next_node == kAny ? "the actions of node " : "this link of node ") +
               nodes_[row.node];
      });
    }
  }

  [[nodiscard]] Place place(const ControllerRow& row) const { return {path_, row.line}; }

  const std::filesystem::path* path_;
  Labels nodes_;
  std::vector<ControllerRow> rows_;
  Controller made_;
};

}  // namespace
}  // namespace io

Controller load_controller(const std::filesystem::path& path, const Mdp& mdp) {
  return io::ControllerFile(path, mdp).build();
}

}  // namespace rollcast
