#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::model {

/// Looks up the probability with which a policy takes an action, without going through the others.
class Propensities {
 public:
  /// @throws InvalidArgument unless `policy` fits `mdp`.
  Propensities(const Mdp& mdp, Policy policy);

  [[nodiscard]] bool observes() const { return policy_.shape().observes; }

  /// `state` is the observation if the policy observes. `action` must be available.
  [[nodiscard]] double of(std::uint32_t state, std::uint32_t action, At at) const {
    const std::uint32_t rule = view_.rule(at.instance, at.step, state);
    if (rule < core::kMixtureBit) return rule == action ? 1 : 0;
    if (rule == core::kUniformRule) {
      if (available_.empty()) return 1.0 / shape_.actions;
      const std::size_t table =
          (std::size_t{at.instance} * shape_.steps) + (shape_.steps > 1 ? at.step : 0);
      return 1.0 / available_[(table * shape_.states) + state];
    }
    const std::uint32_t* const begin = &view_.mixture_begin[rule - core::kMixtureBit];
    if (begin[1] - begin[0] == shape_.actions) return view_.mixture_probability[*begin + action];
    const std::uint32_t* const end = view_.mixture_action + begin[1];
    const std::uint32_t* const found = std::lower_bound(view_.mixture_action + *begin, end, action);
    if (found == end || *found != action) return 0;
    return view_.mixture_probability[found - view_.mixture_action];
  }

 private:
  Policy policy_;  ///< Keeps `view_` valid.
  core::PolicyView view_;
  core::ModelShape shape_;
  /// [instance][step][state], the number of available actions. Empty if all are, everywhere.
  std::vector<std::uint32_t> available_;
};

}  // namespace rollcast::model
