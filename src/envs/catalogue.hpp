#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <rollcast/envs.hpp>

#include "envs/parameters.hpp"

namespace rollcast::envs {

/// A built-in, and how to open it from text.
struct Entry {
  std::string_view name;
  std::string_view parameters;
  std::string_view summary;
  NamedModel (*open)(const Parameters&, std::uint64_t seed);
};

[[nodiscard]] std::span<const Entry> catalogue();

}  // namespace rollcast::envs
