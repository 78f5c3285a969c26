#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/data_set.hpp>
#include <rollcast/mdp.hpp>

// Checks and orders the contents of a DataSet.
namespace rollcast::imitation {

/// Whether an action of the model is available in `state`, if that has any: at its step, or
/// without `per_step` at every step.
[[nodiscard]] bool is_playable(const Mdp& mdp, std::uint32_t action, std::uint32_t state, At at,
                               bool per_step);
/// Refuses a label that is not.
void check_label(const Mdp& mdp, std::uint32_t label, std::uint32_t state, At at, bool per_step);

/// Sorts `counts`, and adds up those of the same place and label.
void combine(std::vector<LabelCount>& counts);
[[nodiscard]] std::vector<LabelCount> without_steps(std::span<const LabelCount> counts);

/// What the data of a run must fit.
struct DataShape {
  bool per_step;
  std::uint32_t repeats;
};

/// Checks `data` against `mdp`, pools its steps unless the shape keeps them, and orders it.
/// It may hold kUnlabelled.
void tidy(DataSet& data, const Mdp& mdp, DataShape shape);
void require_labels(const DataSet& data);

/// Collective. Every rank's tidy data, as one tidy set.
[[nodiscard]] DataSet pooled(const Ranks& ranks, DataSet own);

/// Both must be tidy, and `whole` stays so.
void merge_into(DataSet& whole, const DataSet& more);

}  // namespace rollcast::imitation
