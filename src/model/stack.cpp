#include "model/stack.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast {
namespace {

void check_alike(const Mdp& first, const Mdp& other, std::size_t position) {
  const auto check = [&](bool same, const char* what) {
    if (same) return;
    throw InvalidArgument(fmt::format(
        "model {} differs from model 0 in its {}; expected a batch to share them", position, what));
  };
  check(other.states() == first.states() && other.state_names() == first.state_names(), "states");
  check(other.actions() == first.actions() && other.action_names() == first.action_names(),
        "actions");
  check(other.observations() == first.observations() &&
            other.observation_names() == first.observation_names(),
        "observations");
  check(other.steps() == first.steps(), "steps");
  check(other.horizon() == first.horizon() && other.discount() == first.discount(),
        "horizon or discount");
}

/// Appends `offsets` to a list of them, so that they follow on from its last.
void append_offsets(std::vector<std::uint32_t>& list, std::span<const std::uint32_t> offsets) {
  if (list.empty()) list.push_back(0);
  const std::uint32_t shift = list.back() - offsets.front();
  for (const std::uint32_t offset : offsets.subspan(1)) list.push_back(offset + shift);
}

/// Appends `count` instances of `mdp`, from `first` on.
void append(detail::ModelLists& to, const Mdp& mdp, std::uint32_t first, std::uint32_t count) {
  const core::ModelView from = mdp.view();
  const auto copy = [](auto& list, const auto* array, std::size_t begin, std::size_t end) {
    if (array != nullptr) list.insert(list.end(), array + begin, array + end);
  };
  const std::size_t first_row = from.first_row(first, 0, 0);
  const std::size_t end_row = from.first_row(first + count, 0, 0);
  append_offsets(to.row_begin, {from.row_begin + first_row, from.row_begin + end_row + 1});
  copy(to.mean_reward, from.mean_reward, first_row, end_row);

  const core::Range outcomes{from.row_begin[first_row], from.row_begin[end_row]};
  if (from.deviation != nullptr) to.deviation.resize(to.entry.size());
  copy(to.probability, from.probability, outcomes.begin, outcomes.end);
  copy(to.entry, from.entry, outcomes.begin, outcomes.end);
  copy(to.reward, from.reward, outcomes.begin, outcomes.end);
  copy(to.deviation, from.deviation, outcomes.begin, outcomes.end);
  copy(to.observation, from.observation, outcomes.begin, outcomes.end);
  if (!to.deviation.empty()) to.deviation.resize(to.entry.size());

  const core::Range starts{from.start_begin[first], from.start_begin[first + count]};
  append_offsets(to.start_begin, {from.start_begin + first, count + 1});
  copy(to.start_state, from.start_state, starts.begin, starts.end);
  copy(to.start_observation, from.start_observation, starts.begin, starts.end);
  copy(to.start_probability, from.start_probability, starts.begin, starts.end);
}

Mdp like(const Mdp& mdp, detail::ModelLists lists, std::uint64_t first_instance) {
  detail::ModelInfo info = mdp.data().info();
  info.shape.instances = static_cast<std::uint32_t>(lists.start_begin.size() - 1);
  info.shape.first_instance = first_instance;
  return Mdp(std::make_shared<detail::ModelData>(std::move(info), std::move(lists)))
      .with_horizon(mdp.horizon())
      .with_discount(mdp.discount());
}

}  // namespace

Mdp model::renumbered(const Mdp& mdp, std::uint64_t first_instance) {
  detail::ModelLists lists;
  append(lists, mdp, 0, mdp.instances());
  return like(mdp, std::move(lists), first_instance);
}

Mdp Mdp::stack(std::span<const Mdp> models) {
  model::check_range("the number of models", models.size(), 1, kMaxRows);
  std::uint64_t rows = 0;
  std::uint64_t outcomes = 0;
  for (std::size_t i = 0; i < models.size(); ++i) {
    check_alike(models.front(), models[i], i);
    rows += models[i].data().info().shape.rows();
    outcomes += models[i].outcome_count();
  }
  model::check_range("the number of rows in the batch", rows, 1, kMaxRows);
  model::check_range("the number of outcomes in the batch", outcomes, 1, kMaxOutcomes);
  detail::ModelLists lists;
  for (const Mdp& mdp : models) append(lists, mdp, 0, mdp.instances());
  return like(models.front(), std::move(lists), 0);
}

Mdp Mdp::slice(std::uint32_t first, std::uint32_t count) const {
  model::check_instances(first, count, instances());
  if (count == instances()) return *this;
  detail::ModelLists lists;
  append(lists, *this, first, count);
  return like(*this, std::move(lists), first_instance() + first);
}

}  // namespace rollcast
