#pragma once

#include <cstddef>
#include <string>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/mdp.hpp>

// What every model must satisfy, wherever it comes from. Each check throws InvalidArgument.
namespace rollcast::model {

/// "state s1, action up", with the step and the instance where there are several.
[[nodiscard]] std::string describe_row(const detail::ModelInfo& info, std::size_t row);

/// The sizes are within the limits, and there is a name for each thing or for none.
void check_sizes(const detail::ModelInfo& info);

void check_outcome(const detail::ModelInfo& info, std::size_t row, const Outcome& outcome);
void check_start(const detail::ModelInfo& info, std::uint32_t state, double probability,
                 std::uint32_t observation);

/// No episode can start or go on in a state with no available action.
void check_no_dead_ends(const Mdp& mdp);

/// The model of lists that nothing vouches for, which need no `mean_reward`. Their order is kept,
/// and so are their bits unless a distribution has to be rescaled.
[[nodiscard]] Mdp checked_mdp(detail::ModelInfo info, detail::ModelLists lists);

/// Fills `mean_reward` from the other lists.
void find_mean_rewards(detail::ModelLists& lists);

}  // namespace rollcast::model
