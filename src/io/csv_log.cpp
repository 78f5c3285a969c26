#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "files/table_reader.hpp"
#include "files/text.hpp"
#include "io/log_rows.hpp"

namespace rollcast::io {
namespace {

enum : std::uint8_t {
  kEpisode,
  kStep,
  kState,
  kAction,
  kReward,
  kNextState,
  kTerminated,
  kTruncated,
  kPropensity,
  kEnv,
  kInstance,
  kContext,
  kLabel,
  kColumnCount
};

std::array<Column, kColumnCount> columns_for(const LoadLogOptions& options) {
  const auto quiet = [](std::string_view name) { return Column{.name = name, .quiet = true}; };
  return {Column{"episode", false,
                 "ep trajectory trajectoryid traj trial patient patientid subject session"},
          kStepColumn,
          Column{"state", false, "s obs observation"},
          Column{.name = "action", .required = true, .mistaken_names = "a", .synonym = "arm"},
          Column{"reward", options.needs_rewards, "r rew cost costs payoff"},
          Column{"next_state", false, "next sprime snext newstate nextobs nextobservation"},
          Column{"terminated", false, "terminal done dones isdone end ends ended"},
          Column{"truncated", false, "timeout timeouts"},
          Column{"propensity", false,
                 "p prob probability pscore actionprob logprob behaviorprob behaviourprob"},
          quiet("env"),
          quiet("instance"),
          quiet("context"),
          quiet("label")};
}

/// The rows of a block. Its labels are numbered when it is its turn.
struct LogBlock {
  std::vector<LogRows::Row> rows;
  std::vector<Labels::Key> states;  ///< Each row's state, and its next state if it has one.
  std::vector<Labels::Key> actions;
  std::vector<Labels::Key> episodes;
  std::vector<Labels::Key> envs;
  std::vector<Labels::Key> instances;
};

LogBlock parse(TableReader& table, const LogRows& log) {
  const std::size_t state = table.has(kState) ? kState : kContext;
  LogBlock block;
  while (table.next_row()) {
    LogRows::Row& row = block.rows.emplace_back(LogRows::Row{table.place().line});
    block.states.emplace_back(table.has(state) ? table.name(state) : "0");
    block.actions.emplace_back(table.name(kAction));
    if (!table.blank(kNextState)) {
      block.states.emplace_back(table.name(kNextState));
      row.taken.next_state = 0;
    }
    if (log.has_episode) block.episodes.emplace_back(table.name(kEpisode));
    if (log.has_env) block.envs.emplace_back(table.name(kEnv));
    if (table.has(kInstance)) block.instances.emplace_back(table.name(kInstance));
    if (log.has_step) row.step = table.index(kStep);
    if (table.has(kReward)) row.taken.reward = table.number(kReward);
    if (table.has(kPropensity)) log.set_propensity(row, table.fraction(kPropensity));
    row.terminated = !table.blank(kTerminated) && table.flag(kTerminated);
    row.truncated = !table.blank(kTruncated) && table.flag(kTruncated);
  }
  return block;
}

/// Numbers the labels of one block after another, and adds its rows to the log.
class Appender {
 public:
  explicit Appender(LogRows& to)
      : to_(&to),
        known_states_(to.closed ? to.states.size() : ~0U),
        known_actions_(to.closed ? to.actions.size() : ~0U) {}

  void add(const LogBlock& block) {
    LogRows& to = *to_;
    const auto state_ids = to.states.add(block.states);
    const auto action_ids = to.actions.add(block.actions);
    const auto episode_ids = episodes_.add(block.episodes);
    const auto env_ids = envs_.add(block.envs);
    const auto instance_ids = instances_.add(block.instances);
    auto state = state_ids.begin();
    for (std::size_t i = 0; i < block.rows.size(); ++i) {
      LogRows::Row& row = to.rows.emplace_back(block.rows[i]);
      row.taken.state = known("state", *state++, to.states, known_states_);
      if (row.taken.next_state == 0)
        row.taken.next_state = known("state", *state++, to.states, known_states_);
      row.taken.action = known("action", action_ids[i], to.actions, known_actions_);
      if (to.has_episode) row.episode = episode_ids[i];
      if (to.has_env) row.env = env_ids[i];
      if (!instance_ids.empty() && instance_ids[i] > 0)
        to.refuse(row, "this is a second instance; expected the log of one");
    }
  }

  /// Episodes that are numbered are in the order of their numbers, however the rows are sorted.
  void order_episodes() {
    const std::vector<std::uint32_t> order = episodes_.number().index;
    for (LogRows::Row& row : to_->rows) row.episode = to_->has_episode ? order[row.episode] : 0;
  }

 private:
  std::uint32_t known(const char* kind, std::uint32_t id, const Labels& labels,
                      std::uint32_t count) const {
    if (id >= count)
      to_->refuse(to_->rows.back(), fmt::format("the model has no {} {}", kind, quote(labels[id])));
    return id;
  }

  LogRows* to_;
  std::uint32_t known_states_;
  std::uint32_t known_actions_;
  Labels episodes_;
  Labels envs_;
  Labels instances_;
};

}  // namespace

void read_csv_log(LogRows& to, const LoadLogOptions& options) {
  TableReader table(*to.path, columns_for(options));
  if (!options.needs_rewards && table.has(kLabel)) {
    table.place().refuse(
        R"(there is a column "label" beside "action"; rename the one to learn from, or save the data set as .npz)");
  }
  to.has_episode = table.has(kEpisode);
  to.has_step = table.has(kStep);
  to.has_next_state = table.has(kNextState);
  to.has_flags = table.has(kTerminated) || table.has(kTruncated);
  to.has_env = table.has(kEnv);
  Appender appender(to);
  table.for_each_block(options.threads, [&](TableReader& part) {
    return [&, block = parse(part, to)] {
      to.require_room_for(table.foresee(to.rows.size() + block.rows.size()));
      appender.add(block);
    };
  });
  appender.order_episodes();
}

}  // namespace rollcast::io
