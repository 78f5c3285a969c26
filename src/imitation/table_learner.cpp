#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/learner.hpp>

#include "imitation/cells.hpp"
#include "imitation/labels.hpp"

namespace rollcast {
namespace {

using imitation::Cells;

/// Takes the labels of `cell` off the front of `counts`.
std::span<const LabelCount> take(std::span<const LabelCount>& counts, const Cells& cells,
                                 std::uint32_t cell) {
  std::size_t size = 0;
  while (size < counts.size() && cells.of(counts[size]) == cell) ++size;
  return std::exchange(counts, counts.subspan(size)).first(size);
}

class TableFitter {
 public:
  TableFitter(const Examples& examples, const TableOptions& options)
      : mdp_(examples.mdp),
        varies_(mdp_.steps() > 1 && !mdp_.data().info().complete),
        options_(options),
        cells_(mdp_, options.per_step.value_or(examples.per_step)),
        states_(mdp_, false),
        counts_(examples.counts) {
    if (examples.per_step && (cells_.steps == 1 || options.borrow_steps))
      pooled_ = imitation::without_steps(counts_);
    if (examples.per_step && cells_.steps == 1) counts_ = pooled_;
  }

  Policy fit() && {
    list_.rules.reserve(cells_.size());
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
      const std::span<const LabelCount> own = take(counts_, cells_, cell);
      shares_.clear();
      if (!own.empty() || options_.borrow_steps)
        vote(own.empty() ? of_other_steps(cell) : own, cell);
      list_.add(shares_);
    }
    return Policy::from_rules(mdp_, std::move(list_), {cells_.steps, cells_.instances});
  }

 private:
  [[nodiscard]] std::span<const LabelCount> of_other_steps(std::uint32_t cell) const {
    const LabelCount place{.instance = cells_.at(cell).instance, .state = cells_.state(cell)};
    return std::ranges::equal_range(pooled_, states_.of(place), {},
                                    [&](const LabelCount& entry) { return states_.of(entry); });
  }

  /// Labels from other steps count only if they are available at each step that `cell` serves.
  [[nodiscard]] bool playable(std::uint32_t label, std::uint32_t cell) const {
    return !varies_ || imitation::is_playable(mdp_, label, cells_.state(cell), cells_.at(cell),
                                              cells_.steps > 1);
  }

  void vote(std::span<const LabelCount> labels, std::uint32_t cell) {
    double total = 0;
    for (const LabelCount& entry : labels) {
      if (!playable(entry.label, cell)) continue;
      shares_.push_back({entry.label, static_cast<double>(entry.count)});
      total += shares_.back().probability;
    }
    if (!options_.frequencies && shares_.size() > 1) {
      shares_ = {std::ranges::max(shares_, {}, &detail::Share::probability)};
    }
    for (detail::Share& share : shares_) share.probability /= total;
  }

  Mdp mdp_;
  bool varies_;  ///< The available actions may depend on the step.
  TableOptions options_;
  Cells cells_;
  Cells states_;
  std::span<const LabelCount> counts_;
  std::vector<LabelCount> pooled_;
  std::vector<detail::Share> shares_;
  detail::RuleList list_;
};

}  // namespace

Learner table_learner(const TableOptions& options) {
  return {
      .fit = [options](const Examples& examples) { return TableFitter(examples, options).fit(); },
      .needs_steps = options.per_step.value_or(false),
      .thread_safe = true,
      .name = fmt::format("table {} {} {}", options.frequencies, options.per_step != false,
                          options.borrow_steps)};
}

}  // namespace rollcast
