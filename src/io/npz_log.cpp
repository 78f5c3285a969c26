#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/mdp_builder.hpp>

#include "files/columns.hpp"
#include "files/npz_reader.hpp"
#include "files/text.hpp"
#include "io/log_rows.hpp"

namespace rollcast::io {
namespace {

using Row = LogRows::Row;

class NpzLog {
 public:
  explicit NpzLog(LogRows& to)
      : to_(&to), file_(*to.path), actions_(file_.has("arm") ? "arm" : "action") {
    const NpyReader actions = file_.open(actions_);
    shape_ = actions.shape();
    const std::uint64_t count = element_count(shape_).value_or(0);
    if (count == 0 || (shape_.size() != 1 && actions_ != "arm"))
      actions.refuse_shape("one axis, with a row for each step");
    to.require_room_for(count);
    to.rows.resize(count);
    for (std::uint64_t i = 0; i < count; ++i) to.rows[i].line = i;
    to.has_lines = false;
  }

  void read(const LoadLogOptions& options, const Names& states, const Names& actions) {
    file_.check_not_misnamed("terminated", "terminal terminals terminations done dones");
    file_.check_not_misnamed("truncated", "truncations timeouts");
    file_.check_not_misnamed("state", "states observation observations obs");
    file_.check_not_misnamed("next_state", "next_states next_observations");
    file_.check_not_misnamed("episode", "episodes episode_id");
    file_.check_not_misnamed("step", "steps t");
    file_.check_not_misnamed("propensity", "propensities pscore probability");
    read_labels(states, actions);
    if (options.needs_rewards || file_.has("reward"))
      each("reward", [](Row& row, double x) { row.taken.reward = x; });
    if (file_.has("propensity"))
      each("propensity", [&](Row& row, double x) { to_->set_propensity(row, x); });
    for (const auto& [name, flag] :
         {std::pair("terminated", &Row::terminated), {"truncated", &Row::truncated}}) {
      if (whole(name, 1, [own = flag](Row& row, std::uint64_t x) { row.*own = x == 1; }))
        to_->has_flags = true;
    }
    to_->has_step = whole("step", ~0U - 1, [](Row& row, std::uint64_t x) {
      row.step = static_cast<std::uint32_t>(x);
    });
    to_->has_episode = identify("episode", &Row::episode);
    if (identify("instance", &Row::env) &&
        std::ranges::adjacent_find(to_->rows, std::not_equal_to{}, &Row::env) != to_->rows.end())
      file_.place().refuse("the log has several instances; expected one");
    to_->has_env = identify("env", &Row::env);
  }

 private:
  template <class Visit>
  void each(const std::string& name, const Visit& visit) const {
    NpyReader array = file_.open(name);
    if (array.shape() != shape_) array.refuse_shape(to_string(shape_));
    const std::vector<double> numbers = array.all();
    for (std::size_t i = 0; i < numbers.size(); ++i) visit(to_->rows[i], numbers[i]);
  }

  /// Returns whether the file has the array.
  template <class Visit>
  bool whole(const std::string& name, std::uint64_t most, const Visit& visit) const {
    if (!file_.has(name)) return false;
    each(name, [&](Row& row, double x) {
      const bool valid = x >= 0 && x <= static_cast<double>(most) && x == std::floor(x);
      if (!valid)
        to_->refuse(row, fmt::format("{} is {}; expected an integer from 0 to {}", name, x, most));
      visit(row, static_cast<std::uint64_t>(x));
    });
    return true;
  }

  /// Gives the values numbers of 32 bits, in their order. Returns whether the file has the array.
  bool identify(const std::string& name, std::uint32_t Row::* field) const {
    std::vector<std::uint64_t> values;
    if (!whole(name, kLargestExact, [&](Row& /*row*/, std::uint64_t x) { values.push_back(x); }))
      return false;
    if (!std::in_range<std::uint32_t>(std::ranges::max(values))) {
      std::vector<std::uint64_t> sorted = values;
      std::ranges::sort(sorted);
      for (std::uint64_t& x : values) x = std::ranges::lower_bound(sorted, x) - sorted.begin();
    }
    for (std::size_t i = 0; i < values.size(); ++i)
      to_->rows[i].*field = static_cast<std::uint32_t>(values[i]);
    return true;
  }

  void read_labels(const Names& given_states, const Names& given_actions) const {
    const Names states = file_.names_in("state_names");
    const Names actions = file_.names_in(actions_ + "_names");
    if (!to_->closed) {
      to_->names_states = !states.empty();
      to_->names_actions = !actions.empty();
      for (std::uint32_t i = 0; i < states.size(); ++i) to_->states.add(states[i]);
      for (std::uint32_t i = 0; i < actions.size(); ++i) to_->actions.add(actions[i]);
    }
    const auto read = [&](const std::string& array, const Names& names, Labels& labels,
                          std::uint32_t LoggedStep::* field) {
      std::vector<std::uint32_t> ids(names.size(), ~0U);
      return whole(
          array, (names.empty() ? kMaxRows : names.size()) - 1, [&](Row& row, std::uint64_t x) {
            const auto number = static_cast<std::uint32_t>(x);
            if (number < ids.size() && ids[number] != ~0U) {
              row.taken.*field = ids[number];
              return;
            }
            const auto id = to_->closed ? labels.find(names[number]) : labels.add(names[number]);
            if (!id)
              to_->refuse(row, fmt::format("the model has no {} {}", array, quote(names[number])));
            row.taken.*field = *id;
            if (number < ids.size()) ids[number] = *id;
          });
    };
    const Names& state_names = states.empty() ? given_states : states;
    if (!read(file_.has("state") ? "state" : "context", state_names, to_->states,
              &LoggedStep::state) &&
        !to_->closed)
      to_->states.add("0");
    to_->has_next_state = read("next_state", state_names, to_->states, &LoggedStep::next_state);
    read(actions_, actions.empty() ? given_actions : actions, to_->actions, &LoggedStep::action);
  }

  LogRows* to_;
  NpzReader file_;
  std::string actions_;  ///< The array's name.
  Shape shape_;
};

}  // namespace

void read_npz_log(LogRows& to, const LoadLogOptions& options, const Names& states,
                  const Names& actions) {
  NpzLog(to).read(options, states, actions);
}

}  // namespace rollcast::io
