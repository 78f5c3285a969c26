#pragma once

#include <rollcast/agent.hpp>
#include <rollcast/bandit.hpp>
#include <rollcast/core/bandit/views.hpp>

namespace rollcast::bandit {

/// `agent` as it suits the rewards of `bandit`. A fixed policy's arms stay on the host.
/// @throws InvalidArgument if it cannot suit them, or a parameter is out of range.
[[nodiscard]] core::AgentView view_of(const Agent& agent, const Bandit& bandit);

}  // namespace rollcast::bandit
