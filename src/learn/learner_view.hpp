#pragma once

#include <cstdint>

#include <rollcast/learn.hpp>

namespace rollcast::learning {

/// Checks the agent, settles its defaults and lays out a run's memory. The run lasts `budget` steps
/// or episodes. The view has no memory yet, and its model is on the host.
[[nodiscard]] core::LearnerView view_of(const OnlineAgent& agent, const Mdp& mdp,
                                        std::uint32_t budget);

}  // namespace rollcast::learning
