#pragma once

#include <cstdint>
#include <span>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

// Makes policies over states out of others that fit the same model.
namespace rollcast::imitation {

/// The steps that a table needs to act as each of `policies` does.
[[nodiscard]] std::uint32_t steps_of(const Mdp& mdp, std::span<const Policy> policies);

/// Plays `other` with probability `weight` at each step, and `main` otherwise.
[[nodiscard]] Policy mix(const Mdp& mdp, const Policy& main, const Policy& other, double weight);

/// Acts in each instance as that instance's own of `policies` does.
[[nodiscard]] Policy splice(const Mdp& mdp, std::span<const Policy> policies);

}  // namespace rollcast::imitation
