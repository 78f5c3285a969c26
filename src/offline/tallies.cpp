#include "offline/tallies.hpp"

#include <algorithm>
#include <tuple>

namespace rollcast::offline {

Tallies::Tallies(std::span<const Episode> episodes) {
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    for (const LoggedStep& taken : episodes[i].steps) {
      const bool ends = episodes[i].terminated && &taken == &episodes[i].steps.back();
      const bool known = taken.next_state != LoggedStep::kUnknown;
      if (!known && !ends) continue;
      entries_.push_back(
          {taken.state, taken.action,
           (known ? taken.next_state : taken.state) | (ends ? core::kTerminalBit : 0),
           static_cast<std::uint32_t>(i % kFolds), taken.reward});
    }
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& e) {
    return std::tuple(std::uint64_t{e.state} << 32 | e.action, e.next);
  });
}

void Tallies::for_each_row(std::uint32_t without_fold,
                           const std::function<void(const Row&)>& visit) const {
  std::vector<Outcome> outcomes;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    Row row{entry->state, entry->action};
    outcomes.clear();
    for (; entry != entries_.end() && entry->state == row.state && entry->action == row.action;
         ++entry) {
      if (entry->fold == without_fold) continue;
      const Outcome next{0, entry->next & ~core::kTerminalBit, 0,
                         entry->next >= core::kTerminalBit};
      if (outcomes.empty() || outcomes.back().next_state != next.next_state ||
          outcomes.back().terminal != next.terminal) {
        outcomes.push_back(next);
      }
      Outcome& outcome = outcomes.back();
      outcome.reward += (entry->reward - outcome.reward) / ++outcome.probability;
      ++row.visits;
    }
    for (Outcome& outcome : outcomes) outcome.probability /= row.visits;
    row.outcomes = outcomes;
    if (row.visits > 0) visit(row);
  }
}

std::vector<std::uint32_t> Tallies::states() const {
  std::vector<std::uint32_t> states;
  for (const Entry& entry : entries_) {
    if (states.empty() || states.back() != entry.state) states.push_back(entry.state);
  }
  return states;
}

}  // namespace rollcast::offline
