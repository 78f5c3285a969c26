#pragma once

#include <cstdint>
#include <span>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::exact {

// Both functions take one instance of a model without a horizon, treat a discount as a chance of
// ending, fill `values` and return their error bound, which is infinite if none could be proved.

/// Also fills `actions` with the labels, if there is no discount.
/// @throws InvalidArgument if a value is unbounded above or undefined, or a start's is -infinity.
[[nodiscard]] double solve_total_reward(const Mdp& mdp, std::uint32_t instance, double tolerance,
                                        std::span<double> values, std::span<std::uint32_t> actions);

/// @throws EndlessEpisode
[[nodiscard]] double evaluate_total_reward(const Mdp& mdp, const Policy& policy,
                                           std::uint32_t instance, std::span<double> values);

}  // namespace rollcast::exact
