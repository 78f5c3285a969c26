#pragma once

#include <cstdint>
#include <span>

#include <rollcast/core/occupancy_task.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::exact {

/// Fills `visits` with the occupancy of one instance of a model without a horizon, by linear
/// solves. The error is infinite if episodes last too long for float64 to prove a bound.
/// @throws EndlessEpisode
[[nodiscard]] core::VisitAccuracy count_visits(const Mdp& mdp, const Policy& policy,
                                               std::uint32_t instance, std::span<double> visits);

}  // namespace rollcast::exact
