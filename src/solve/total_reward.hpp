#pragma once

#include <cstdint>
#include <span>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::exact {

// These functions take one instance of a model without a horizon, treat a discount as a chance of
// ending, fill `values` and return what is proved of them.

/// Also fills `actions` with the labels.
/// @throws InvalidArgument if a value is unbounded above or undefined, or a start's is -infinity.
[[nodiscard]] core::Accuracy solve_total_reward(const Mdp& mdp, std::uint32_t instance,
                                                double tolerance, std::span<double> values,
                                                std::span<std::uint32_t> actions);

/// @throws EndlessEpisode
[[nodiscard]] core::Accuracy evaluate_total_reward(const Mdp& mdp, const Policy& policy,
                                                   std::uint32_t instance,
                                                   std::span<double> values);

/// The expected number of steps left; infinite where the episode may never end.
[[nodiscard]] core::Accuracy count_total_steps(const Mdp& mdp, const Policy& policy,
                                               std::uint32_t instance, std::span<double> values);

}  // namespace rollcast::exact
