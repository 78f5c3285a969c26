#pragma once

#include <vector>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/mdp.hpp>

namespace rollcast::model {

/// A model without dynamics, to make policies for: every step ends the episode. The states that
/// `acts` marks have all actions and the others none; if it is empty, all have.
[[nodiscard]] Mdp stand_in(detail::ModelInfo info, const std::vector<bool>& acts = {});

}  // namespace rollcast::model
