#pragma once

#include <cstdint>

#include <rollcast/data_set.hpp>
#include <rollcast/learner.hpp>

namespace rollcast::imitation {

/// Of tidy data.
[[nodiscard]] Examples examples_of(const Context& context, const Mdp& mdp, const DataSet& data,
                                   std::uint32_t repeat);

/// Calls the learner, and checks what it returns.
[[nodiscard]] Policy fit(const Learner& learner, const Examples& examples);
void check_playable(const Mdp& mdp, const Policy& policy, bool per_step);

}  // namespace rollcast::imitation
