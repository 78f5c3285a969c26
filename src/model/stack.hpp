#pragma once

#include <cstdint>

#include <rollcast/mdp.hpp>

namespace rollcast::model {

/// A copy of `mdp` whose instances are numbered from `first_instance`.
[[nodiscard]] Mdp renumbered(const Mdp& mdp, std::uint64_t first_instance);

}  // namespace rollcast::model
