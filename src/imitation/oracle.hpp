#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <rollcast/data_set.hpp>
#include <rollcast/expert.hpp>

#include "imitation/cells.hpp"

namespace rollcast::imitation {

/// What an expert has been asked so far.
struct Asked {
  std::uint64_t queries = 0;
  std::vector<std::uint32_t>
      known;  ///< [cell], a label or kUnlabelled; empty unless deterministic.
};

/// Asks an expert, checks its answers, counts them, and remembers those that will not change.
class Oracle {
 public:
  Oracle(Mdp mdp, Expert expert, std::optional<std::uint64_t> max_queries, Ranks ranks);

  [[nodiscard]] const Expert& expert() const { return expert_; }
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] bool deterministic() const { return !asked_.known.empty(); }
  [[nodiscard]] const Asked& asked() const { return asked_; }
  /// The same on every rank: as of the last `pool`.
  [[nodiscard]] const Asked& asked_by_all() const { return pooled_ ? *pooled_ : asked_; }
  /// @throws InvalidArgument if it is not of this expert and model.
  void check_fits(const Asked& asked) const;
  void restore(Asked asked);

  /// Collective. Takes in what the other ranks have asked. A place that several did counts once.
  /// @throws OutOfQueries, and forgets all that since the last call, if they passed the cap.
  void pool();

  /// @throws OutOfQueries, and counts none, if they would pass the cap.
  void charge(std::uint64_t queries);

  /// A label for each of `cells`, in one call, which counts only if it succeeds. A table must be
  /// deterministic.
  std::vector<std::uint32_t> ask(std::span<const std::uint32_t> cells);

  /// Replaces each kUnlabelled in tidy `data`, or throws and changes none.
  void label(DataSet& data);

 private:
  void check_cap(std::uint64_t queries) const;
  [[nodiscard]] std::vector<std::uint32_t> answer(std::span<const std::uint32_t> cells) const;
  void label_each_place(DataSet& data);
  void label_each_visit(DataSet& data);

  Mdp mdp_;
  Expert expert_;
  Cells cells_;
  std::uint64_t max_queries_;
  Ranks ranks_;
  Asked asked_;
  std::optional<Asked> pooled_;  ///< Only with several ranks.
};

}  // namespace rollcast::imitation
