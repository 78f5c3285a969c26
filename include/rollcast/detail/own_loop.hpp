#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/model_view.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/host_counts.hpp>
#include <rollcast/detail/rollout_launch.hpp>

namespace rollcast {

class Mdp;

namespace detail {

/// A user's environment or policy with its types erased. It runs the launches that a table would.
class OwnLoop {
 public:
  /// A guess at the work of a step, in steps of a table.
  static constexpr std::uint32_t kCost = 8;

  struct Facts {
    std::size_t kept_bytes;   ///< Of each environment, between launches.
    std::size_t state_bytes;  ///< 0 if the environment is an Mdp.
    bool has_cells;
    bool has_policy;
  };

  explicit OwnLoop(const Facts& facts) : facts_(facts) {}
  OwnLoop(const OwnLoop&) = delete;
  OwnLoop& operator=(const OwnLoop&) = delete;
  virtual ~OwnLoop() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }

  /// Takes `envs` through a launch on the calling thread.
  virtual void advance(const RolloutLaunch& launch, core::Range envs,
                       const VisitTable& visits) const = 0;

  [[nodiscard]] virtual bool has_kernel() const = 0;
  virtual void enqueue(Engine& cuda, const RolloutLaunch& launch) const = 0;

 private:
  Facts facts_;
};

/// A model of these sizes in which every step ends the episode, for Environment::tables.
[[nodiscard]] Mdp stand_in(std::int64_t cells, std::int64_t actions, std::int64_t horizon);

}  // namespace detail
}  // namespace rollcast
