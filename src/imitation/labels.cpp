#include "imitation/labels.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include <rollcast/core/teacher.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>

#include "model/checks.hpp"

namespace rollcast {

static_assert(kUnlabelled == core::kUnlabelled);

std::uint64_t DataSet::labels() const {
  return std::transform_reduce(counts.begin(), counts.end(), std::uint64_t{0}, std::plus{},
                               std::mem_fn(&LabelCount::count));
}

namespace imitation {
namespace {

constexpr auto kKey = [](const LabelCount& c) {
  return std::tie(c.repeat, c.instance, c.step, c.state, c.label);
};

template <class Labelled>
void check_entry(const Labelled& entry, const Mdp& mdp, std::uint32_t repeats, bool has_step) {
  model::check_index("the data set's repeat", entry.repeat, repeats);
  model::check_index("the data set's instance", entry.instance, mdp.instances());
  model::check_index("the data set's state", entry.state, mdp.states());
  if (has_step) model::check_index("the data set's step", entry.step, mdp.horizon().value_or(~0U));
  if (entry.label == kUnlabelled) return;
  check_label(mdp, entry.label, entry.state, {has_step ? entry.step : 0, entry.instance}, has_step);
}

/// Makes room first, so that nothing after it throws.
template <class Entry>
void reserve_more(std::vector<Entry>& list, std::size_t more) {
  const std::size_t needed = list.size() + more;
  if (needed > list.capacity()) list.reserve(std::max(needed, list.size() * 3 / 2));
}

template <class Entry, class Key>
void merge_sorted(std::vector<Entry>& list, const std::vector<Entry>& more, const Key& key) {
  const auto middle = list.insert(list.end(), more.begin(), more.end());
  std::ranges::inplace_merge(list, middle, {}, key);
}

}  // namespace

bool is_playable(const Mdp& mdp, std::uint32_t action, std::uint32_t state, At at, bool per_step) {
  const core::ModelView model = mdp.view();
  const std::uint32_t end = per_step || model.steps == 1 ? at.step + 1 : mdp.horizon().value_or(1);
  for (; at.step < end; ++at.step) {
    const std::size_t first = model.first_row(at.instance, at.step, state);
    if (!model.available(first + action) && model.has_actions(first)) return false;
  }
  return true;
}

void check_label(const Mdp& mdp, std::uint32_t label, std::uint32_t state, At at, bool per_step) {
  if (label >= mdp.actions()) {
    throw InvalidArgument(fmt::format("the label of {} is {}; expected 0 to {}",
                                      mdp.describe(state, at), label, mdp.actions() - 1));
  }
  if (mdp.data().info().complete || is_playable(mdp, label, state, at, per_step)) return;
  throw InvalidArgument(fmt::format("the label of {} is action {}, which is unavailable there{}",
                                    mdp.describe(state, at), mdp.action_names()[label],
                                    per_step || mdp.steps() == 1 ? "" : " or at another step"));
}

void combine(std::vector<LabelCount>& counts) {
  if (!std::ranges::is_sorted(counts, {}, kKey)) std::ranges::sort(counts, {}, kKey);
  std::size_t kept = 0;
  for (const LabelCount& next : counts) {
    if (kept > 0 && kKey(counts[kept - 1]) == kKey(next)) {
      counts[kept - 1].count += next.count;
    } else if (next.count > 0) {
      counts[kept++] = next;
    }
  }
  counts.resize(kept);
}

std::vector<LabelCount> without_steps(std::span<const LabelCount> counts) {
  std::vector<LabelCount> stepless(counts.begin(), counts.end());
  for (LabelCount& entry : stepless) entry.step = 0;
  combine(stepless);
  return stepless;
}

void tidy(DataSet& data, const Mdp& mdp, DataShape shape) {
  if (shape.per_step && !data.per_step && !data.counts.empty()) {
    throw InvalidArgument("the data set is not per step; expected one that is, as this run's is");
  }
  for (const LabelCount& entry : data.counts) {
    if (!data.per_step && entry.step > 0) {
      throw InvalidArgument(fmt::format(
          "the data set has a label for step {}; expected 0, unless it is per_step", entry.step));
    }
    check_entry(entry, mdp, shape.repeats, data.per_step);
  }
  for (const Demonstration& entry : data.trajectories) check_entry(entry, mdp, shape.repeats, true);
  if (data.counts.empty() && !data.trajectories.empty()) {
    throw InvalidArgument(
        "the data set has trajectories but no counts; expected their labels there too");
  }

  if (!shape.per_step) {
    for (LabelCount& entry : data.counts) entry.step = 0;
  }
  data.per_step = shape.per_step;
  combine(data.counts);
  if (!std::ranges::is_sorted(data.trajectories, {}, &Demonstration::repeat)) {
    std::ranges::stable_sort(data.trajectories, {}, &Demonstration::repeat);
  }
}

void require_labels(const DataSet& data) {
  if (std::ranges::contains(data.counts, kUnlabelled, &LabelCount::label) ||
      std::ranges::contains(data.trajectories, kUnlabelled, &Demonstration::label)) {
    throw InvalidArgument(
        "the data set has states without a label; expected a call of label first");
  }
}

DataSet pooled(const Ranks& ranks, DataSet own) {
  if (ranks.size() == 1) return own;
  DataSet all{.per_step = own.per_step};
  for (const std::vector<LabelCount>& part : ranks.gather(own.counts)) {
    merge_sorted(all.counts, part, kKey);
    combine(all.counts);
  }
  for (const auto& part : ranks.gather(own.trajectories)) all.trajectories.append_range(part);
  std::ranges::stable_sort(all.trajectories, {}, [](const Demonstration& d) {
    return std::tie(d.repeat, d.round, d.instance, d.replica);
  });
  return all;
}

void merge_into(DataSet& whole, const DataSet& more) {
  reserve_more(whole.counts, more.counts.size());
  reserve_more(whole.trajectories, more.trajectories.size());
  merge_sorted(whole.counts, more.counts, kKey);
  merge_sorted(whole.trajectories, more.trajectories, &Demonstration::repeat);
  combine(whole.counts);
}

}  // namespace imitation
}  // namespace rollcast
