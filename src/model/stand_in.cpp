#include "model/stand_in.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <rollcast/detail/own_loop.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/validation.hpp"

namespace rollcast::model {

Mdp stand_in(detail::ModelInfo info, const std::vector<bool>& acts) {
  check_sizes(info);
  info.stands_in = true;
  const std::size_t rows = info.shape.rows();
  Context::reference().require_memory(64.0 * static_cast<double>(rows),
                                      "a table of the states and actions");
  const auto first = static_cast<std::uint32_t>(std::ranges::find(acts, true) - acts.begin());
  detail::ModelLists lists{
      .row_begin = {0}, .start_begin = {0, 1}, .start_state = {first}, .start_probability = {1}};
  for (std::size_t row = 0; row < rows; ++row) {
    lists.row_begin.push_back(lists.row_begin.back() +
                              (acts.empty() || acts[row / info.shape.actions] ? 1 : 0));
  }
  lists.probability.assign(lists.row_begin.back(), 1);
  lists.entry.assign(lists.row_begin.back(), core::kTerminalBit);
  lists.reward.assign(lists.row_begin.back(), 0);
  return checked_mdp(std::move(info), std::move(lists));
}

}  // namespace rollcast::model

rollcast::Mdp rollcast::detail::stand_in(std::int64_t cells, std::int64_t actions,
                                         std::int64_t horizon) {
  const auto checked = [](const char* member, std::int64_t value, std::uint64_t most) {
    if (value > 0 && std::cmp_less_equal(value, most)) return static_cast<std::uint32_t>(value);
    throw InvalidArgument(
        fmt::format("the environment's {} is {}; expected 1 to {}", member, value, most));
  };
  ModelInfo info;
  info.shape.actions = checked("actions()", actions, kMaxRows);
  info.shape.states = checked("cells()", cells, kMaxRows / info.shape.actions);
  const std::uint32_t steps =
      checked("horizon()", horizon, std::numeric_limits<std::uint32_t>::max());
  return model::stand_in(std::move(info)).with_horizon(steps);
}
