#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

#include "simulate/batch.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast::imitation {

/// What the environments of each repeat do in a round.
struct Plan {
  core::Population who;  ///< Of the first repeat.
  detail::Quota quota;
  std::uint64_t steps = 0;  ///< If there is no quota.
  std::uint64_t seed = 0;
  std::shared_ptr<const detail::OwnLoop> loop;  ///< The user's code, if any.

  /// For whole episodes: `envs` share them or, by default, as many as suit every back end.
  [[nodiscard]] static Plan of_episodes(const Mdp& mdp, std::uint64_t episodes,
                                        std::optional<std::uint64_t> envs = {});
};

/// Some repeats of a round, at step 0.
struct Heat {
  simulate::Batch* batch;
  core::Dynamics dynamics;
  std::uint32_t first;  ///< An index into the round's policies.
  std::uint32_t repeats;
};

/// Sets up a policy for each repeat in one batch, or in as few as keep the memory bounded.
class Arena {
 public:
  Arena(const Context& context, const Mdp& mdp, Plan plan);

  struct Round {
    std::uint32_t number;
    bool may_fold;
    std::uint64_t counters = 1;  ///< That the caller needs for each repeat.
    std::uint32_t first = 0;     ///< The repeat of the first policy, from the plan's first.
    bool by_own_policy = false;  ///< The policy in the plan's loop acts in place of the tables.
  };

  /// For one instance of this one's model.
  [[nodiscard]] Arena for_instance(const Mdp& alone) const;

  void for_each_heat(std::span<const Policy> policies, Round round,
                     const std::function<void(const Heat&)>& play);

  /// [repeat][instance], the mean return of the plan's episodes.
  [[nodiscard]] std::vector<double> mean_returns(std::span<const Policy> policies, Round round);

  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  void pack(std::span<const Policy> policies, bool may_fold);

  Context context_;
  Mdp mdp_;
  Plan plan_;
  std::optional<simulate::Batch> batch_;
  simulate::PackedDynamics dynamics_;
  std::vector<Policy> packed_;
  bool packed_may_fold_ = false;
};

}  // namespace rollcast::imitation
