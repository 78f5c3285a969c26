#pragma once

#include <cstdint>

#include <rollcast/core/model_view.hpp>
#include <rollcast/detail/bandit_launch.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/host_counts.hpp>
#include <rollcast/detail/query_launch.hpp>
#include <rollcast/detail/rollout_launch.hpp>
#include <rollcast/detail/step_launch.hpp>

namespace rollcast::cpu {

using detail::VisitTable;

/// The loops that are built for one instruction set.
struct Loops {
  std::uint32_t lanes;
  /// Takes `envs`, a multiple of `lanes` long, through a launch on the calling thread.
  void (*advance)(const detail::RolloutLaunch& launch, core::Range envs, const VisitTable& visits);
  /// These two take the same, and return whether they refused any action.
  bool (*step)(const detail::StepLaunch& launch, core::Range envs);
  bool (*query)(const detail::QueryLaunch& launch, core::Range queries);
};

/// These have as many lanes, and are built with other options.
struct AgentLoops {
  void (*play)(const detail::BanditLaunch& launch, core::Range runs);
  void (*learn)(const detail::LearningLaunch& launch, core::Range runs);
};

namespace scalar {
extern const Loops kLoops;
extern const AgentLoops kAgentLoops;
}  // namespace scalar
namespace avx2_agents {
extern const AgentLoops kLoops;
}
namespace avx512_agents {
extern const AgentLoops kLoops;
}
namespace avx2 {
extern const Loops kLoops;
}
namespace avx512 {
extern const Loops kLoops;
}

}  // namespace rollcast::cpu
