#pragma once

#include <cstdint>
#include <span>

#include <rollcast/envs.hpp>

#include "envs/named.hpp"

namespace rollcast::envs {

/// A built-in model, which is opened with a seed.
using Entry = Named<NamedModel, std::uint64_t>;

[[nodiscard]] std::span<const Entry> catalogue();

}  // namespace rollcast::envs
