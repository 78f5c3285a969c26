#pragma once

#include <cstdint>
#include <span>

#include <rollcast/envs.hpp>

#include "naming/named.hpp"

namespace rollcast::envs {

/// A built-in model, which is opened with a seed.
using naming::Parameters;
using Entry = naming::Named<NamedModel, std::uint64_t>;

[[nodiscard]] std::span<const Entry> catalogue();

}  // namespace rollcast::envs
