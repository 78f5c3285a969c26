#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <rollcast/dagger.hpp>

#include "imitation/cells.hpp"
#include "imitation/chains.hpp"

namespace rollcast::imitation {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// Of one learner in one instance.
struct Marks {
  double value = kUnknown;
  Diagnostics diagnostics{kUnknown, kUnknown, kUnknown, kUnknown};
};

/// Finds exactly how good learners are, and how they differ from the expert.
class Judge {
 public:
  struct Settings {
    bool per_step;  ///< Of the labels.
    bool diagnostics;
    SolveOptions exact;
  };

  Judge(const Context& context, Mdp mdp, std::optional<Policy> expert, const Settings& settings);

  /// Averaged over instances; NaN without a table.
  [[nodiscard]] double expert_value() const;

  /// [instance], for a policy that was fitted to `labels`. Threads may call it at the same time.
  [[nodiscard]] std::vector<Marks> mark(const Context& context, const Policy& policy,
                                        std::span<const LabelCount> labels) const;

 private:
  /// NaN for an instance in which an episode may never end.
  struct Exact {
    std::vector<double> values;  ///< [instance]
    std::vector<double> shares;  ///< [cell], the occupancy over its instance's sum.
  };

  [[nodiscard]] Exact find(const Context& context, const Policy& policy) const;
  void append(const Context& context, const Mdp& mdp, const Policy& policy, Exact& to) const;
  [[nodiscard]] double unlabelled_share(const Exact& learner, std::uint32_t instance,
                                        const std::vector<bool>& labelled,
                                        const Cells& places) const;
  void compare(const Policy& policy, const Exact& learner, std::uint32_t instance,
               Diagnostics& to) const;

  Mdp mdp_;
  Settings settings_;
  Cells cells_;
  std::optional<Chains> chains_;
  std::optional<Policy> expert_;
  Exact of_expert_;
};

}  // namespace rollcast::imitation
