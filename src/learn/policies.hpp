#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/core/learning/views.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

// Reads what learners have learned from their memory, which is on the host.
namespace rollcast::learning {

/// How `run` would act in its instance, `alone`, if it stopped learning and tossing coins.
/// @throws InvalidArgument if its values have overflowed.
[[nodiscard]] Policy policy_of(const core::LearnerView& view, std::uint32_t run, const Mdp& alone);

/// [run][cell][action]
[[nodiscard]] std::vector<float> q_values_of(const core::LearnerView& view, std::uint32_t runs);

}  // namespace rollcast::learning
