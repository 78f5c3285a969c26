#pragma once

#include <cstdint>
#include <vector>

namespace rollcast {

/// The label of a state that the expert has yet to be asked about.
inline constexpr std::uint32_t kUnlabelled = ~0U;

/// How often the expert gave one label in one place. Repeats and instances are counted from 0.
struct LabelCount {
  std::uint32_t repeat = 0;
  std::uint32_t instance = 0;
  std::uint32_t step = 0;  ///< 0 unless the data set is per step.
  std::uint32_t state = 0;
  std::uint32_t label = 0;
  std::uint64_t count = 1;

  bool operator==(const LabelCount&) const = default;
};

/// One labelled step of an episode.
struct Demonstration {
  std::uint32_t repeat = 0;
  std::uint32_t round = 0;
  std::uint32_t instance = 0;
  std::uint32_t replica = 0;
  std::uint32_t step = 0;  ///< Within its episode.
  std::uint32_t state = 0;
  std::uint32_t label = 0;   ///< What the expert would do.
  std::uint32_t action = 0;  ///< What was done. The reward and the next state follow from this.
  float reward = 0;
  std::uint32_t next_state = 0;
  bool terminated = false;
  bool truncated = false;
  bool expert_acted = false;

  bool operator==(const Demonstration&) const = default;
};

/// An expert's labels. Learners are fitted to `counts`, whose size does not grow with the steps.
///
/// rollcast keeps both lists in the order of their fields, and each environment's steps in the
/// order that it took them. It accepts counts in any order, and adds up those that repeat.
struct DataSet {
  bool per_step = false;
  std::vector<LabelCount> counts;
  std::vector<Demonstration> trajectories;  ///< The same labels again, if they were asked for.

  /// The sum of the counts.
  [[nodiscard]] std::uint64_t labels() const;

  bool operator==(const DataSet&) const = default;
};

}  // namespace rollcast
