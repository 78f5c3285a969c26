#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/mdp_builder.hpp>

#include "files/labels.hpp"
#include "files/table_reader.hpp"
#include "files/text.hpp"
#include "io/model_formats.hpp"
#include "io/row_checks.hpp"
#include "model/checks.hpp"

namespace rollcast::io {
namespace {

enum : std::uint8_t { kState, kAction, kNextState, kProbability, kReward, kTerminal, kStep };

constexpr std::array kColumns{
    Column{"state", true, "s from source currentstate"},
    Column{"action", true, "a"},
    Column{"next_state", true, "next to sprime snext successor newstate tostate"},
    Column{"probability", true, "p pr prob probs proba chance"},
    Column{"reward", false, "r rew cost costs payoff payout return utility gain profit value"},
    Column{"terminal", false,
           "done dones isdone terminated terminates termination term end ends ended final isfinal "
           "finished absorbing"},
    kStepColumn};

/// States and actions are ids of labels while the file is read, and indices afterwards.
struct OutcomeRow {
  std::uint64_t line = 0;
  double probability = 1;
  double reward = 0;
  std::uint32_t step = 0;
  std::uint32_t state = 0;
  std::uint32_t action = 0;
  std::uint32_t next_state = 0;
  bool terminal = false;
};

constexpr std::uint32_t kStart = ~0U;

/// Rows whose states and actions are still indices into its own keys.
struct OutcomeBlock {
  std::vector<OutcomeRow> rows;
  std::vector<Labels::Key> states;
  std::vector<Labels::Key> actions;
};

/// Returns the index of its key. Rows often have the label of the row before, whose key is `last`.
std::uint32_t add_key(std::vector<Labels::Key>& keys, std::string_view label,
                      std::uint32_t last = kStart) {
  if (last < keys.size() && keys[last].spelling == label) return last;
  keys.emplace_back(label);
  return static_cast<std::uint32_t>(keys.size() - 1);
}

OutcomeBlock parse(TableReader& table) {
  OutcomeBlock block;
  for (OutcomeRow last; table.next_row(); last = block.rows.back()) {
    const bool is_start = table.blank(kState) && table.blank(kAction);
    OutcomeRow row{.line = table.place().line, .state = kStart};
    if (!is_start) {
      row.state = add_key(block.states, table.name(kState), last.state);
      row.action = add_key(block.actions, table.name(kAction), last.action);
    }
    row.next_state = add_key(block.states, table.name(kNextState));
    row.probability = table.probability(kProbability);
    if (!table.blank(kReward)) row.reward = table.number(kReward);
    if (!table.blank(kTerminal)) row.terminal = table.flag(kTerminal);
    if (is_start ? !table.blank(kStep) : table.has(kStep)) row.step = table.index(kStep);
    if (is_start && (row.reward != 0 || row.terminal || row.step != 0)) {
      table.place().refuse(
          "a row with no state or action gives the start, so it cannot have a reward, be "
          "terminal or have a later step");
    }
    block.rows.push_back(row);
  }
  return block;
}

/// Holds the rows until the last one, since only then are the sizes and the numbering known.
class ModelFile {
 public:
  ModelFile(std::filesystem::path path, unsigned threads) : path_(std::move(path)) {
    read_rows(threads);
    steps_ = count_steps(outcomes_, path_);
  }

  Mdp build() && {
    MdpBuilder builder = Place{&path_}.blame([&] { return MdpBuilder(states_, actions_, steps_); });
    require_room(outcomes_.size(), std::uint64_t{steps_} * states_ * actions_);
    builder.name_states(state_names_).name_actions(action_names_).reserve(outcomes_.size());
    check_sums();
    find_states_with_rows();
    add_start(builder);
    if (!has_terminal_column_) end_in_states_without_rows(builder);
    check_no_dead_ends();
    // Rows are freed as the builder takes them, so that memory never holds both in full.
    for (; !outcomes_.empty(); outcomes_.pop_front()) {
      const OutcomeRow& row = outcomes_.front();
      place(row).blame([&] {
        builder.add(row.state, row.action,
                    {row.probability, row.next_state, row.reward, row.terminal}, row.step);
      });
    }
    const Mdp mdp = Place{&path_}.blame([&] { return builder.build(); });
    return has_step_column_ ? mdp.with_horizon(steps_) : mdp;
  }

 private:
  void read_rows(unsigned threads) {
    TableReader table(path_, kColumns);
    has_terminal_column_ = table.has(kTerminal);
    has_step_column_ = table.has(kStep);
    Labels states;
    Labels actions;
    table.for_each_block(threads, [&](TableReader& part) {
      return [&, block = parse(part)] {
        require_room(table.foresee(outcomes_.size() + starts_.size() + block.rows.size()));
        const std::vector<std::uint32_t> state_ids = states.add(block.states);
        const std::vector<std::uint32_t> action_ids = actions.add(block.actions);
        for (OutcomeRow row : block.rows) {
          row.next_state = state_ids[row.next_state];
          if (row.state == kStart) {
            starts_.push_back(row);
            continue;
          }
          row.state = state_ids[row.state];
          row.action = action_ids[row.action];
          outcomes_.push_back(row);
        }
      };
    });
    if (outcomes_.empty()) place(starts_.front()).refuse("no row has a state and an action");
    renumber(states, actions);
  }

  void require_room(std::uint64_t outcomes, std::uint64_t pairs = 0) const {
    Place{&path_}.blame(
        [&] { model::check_range("the number of rows", outcomes, 0, kMaxOutcomes); });
    Place{&path_}.require_memory(static_cast<double>(128 * outcomes + 28 * pairs), "the model");
  }

  void renumber(const Labels& states, const Labels& actions) {
    states_ = states.size();
    actions_ = actions.size();
    std::vector<std::uint32_t> state_column;
    std::vector<bool> seen(states_);
    for (const OutcomeRow& row : outcomes_) {
      if (!seen[row.state]) state_column.push_back(row.state);
      seen[row.state] = true;
    }
    Labels::Numbering state = states.number(std::move(state_column));
    Labels::Numbering action = actions.number();
    for (OutcomeRow& row : starts_) row.next_state = state.index[row.next_state];
    for (OutcomeRow& row : outcomes_) {
      row.state = state.index[row.state];
      row.action = action.index[row.action];
      row.next_state = state.index[row.next_state];
    }
    state_names_ = std::move(state.names);
    action_names_ = std::move(action.names);
  }

  void check_sums() const {
    std::vector<double> sums(std::size_t{steps_} * states_ * actions_);
    const auto sum = [&](const OutcomeRow& row) -> double& {
      return sums[(slot(row.step, row.state) * actions_) + row.action];
    };
    for (const OutcomeRow& row : outcomes_) sum(row) += row.probability;
    for (const OutcomeRow& row : outcomes_) {
      check_sum(sum(row), place(row), [&] {
        return fmt::format("state {}{}, action {}", state_names_[row.state], at_step(row.step),
                           action_names_[row.action]);
      });
    }
  }

  void find_states_with_rows() {
    has_rows_at_.resize(std::size_t{steps_} * states_);
    has_rows_.resize(states_);
    for (const OutcomeRow& row : outcomes_) {
      has_rows_at_[slot(row.step, row.state)] = true;
      has_rows_[row.state] = true;
    }
  }

  void add_start(MdpBuilder& builder) {
    if (starts_.empty()) {
      starts_.push_back({.line = outcomes_.front().line, .next_state = outcomes_.front().state});
    }
    double sum = 0;
    for (const OutcomeRow& row : starts_) {
      if (row.probability > 0 && !has_rows_at_[slot(0, row.next_state)]) {
        place(row).refuse(fmt::format("episodes start in state {}, which has no rows{}",
                                      quote(state_names_[row.next_state]), at_step(0)));
      }
      builder.add_start(row.next_state, row.probability);
      sum += row.probability;
    }
    check_sum(sum, place(starts_.front()),
              [] { return "the start (the rows with no state or action)"; });
  }

  void check_no_dead_ends() const {
    for (const OutcomeRow& row : outcomes_) {
      const bool is_last_step = steps_ > 1 && row.step + 1 == steps_;
      if (row.terminal || row.probability == 0 || is_last_step) continue;
      if (!has_terminal_column_ && !has_rows_[row.next_state]) continue;
      const std::uint32_t next_step = steps_ > 1 ? row.step + 1 : 0;
      if (has_rows_at_[slot(next_step, row.next_state)]) continue;
      place(row).refuse(
          fmt::format("next_state {} has no rows{}; correct it, or mark this row as terminal",
                      quote(state_names_[row.next_state]), at_step(next_step)));
    }
  }

  void end_in_states_without_rows(MdpBuilder& builder) const {
    std::unordered_map<std::string, std::uint32_t> ends;
    for (std::uint32_t state = 0; state < states_; ++state) {
      if (has_rows_[state]) continue;
      builder.end_in(state);
      ends.emplace(loose_spelling(state_names_[state]), state);
    }
    // "Home" for "home" would otherwise end the episode without a word.
    for (std::uint32_t state = 0; state < states_ && !ends.empty(); ++state) {
      const auto end = ends.find(loose_spelling(state_names_[state]));
      if (!has_rows_[state] || end == ends.end()) continue;
      const auto row = std::ranges::find(outcomes_, end->second, &OutcomeRow::next_state);
      if (row == outcomes_.end()) continue;
      place(*row).refuse(fmt::format(
          "next_state {} has no rows, but {} has; spell them alike, or add a terminal column",
          quote(state_names_[end->second]), quote(state_names_[state])));
    }
  }

  [[nodiscard]] Place place(const OutcomeRow& row) const { return {&path_, row.line}; }
  [[nodiscard]] std::size_t slot(std::uint32_t step, std::uint32_t state) const {
    return (std::size_t{step} * states_) + state;
  }
  [[nodiscard]] std::string at_step(std::uint32_t step) const {
    return has_step_column_ ? fmt::format(" at step {}", step) : "";
  }

  std::filesystem::path path_;
  bool has_terminal_column_ = false;
  bool has_step_column_ = false;
  std::deque<OutcomeRow> outcomes_;
  std::deque<OutcomeRow> starts_;
  std::uint32_t steps_ = 1;
  std::uint32_t states_ = 0;
  std::uint32_t actions_ = 0;
  Names state_names_;
  Names action_names_;
  std::vector<bool> has_rows_;     ///< [state]
  std::vector<bool> has_rows_at_;  ///< [step][state]
};

}  // namespace

Mdp load_csv_model(const std::filesystem::path& path, unsigned threads) {
  return ModelFile(path, threads).build();
}

}  // namespace rollcast::io
