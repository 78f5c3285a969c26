#pragma once

#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include <rollcast/error.hpp>

namespace rollcast::model {

/// Refuses an `index` that is not one of `count` things of the kind `what`.
inline void check_index(std::string_view what, std::uint64_t index, std::uint64_t count) {
  if (index >= count) {
    throw InvalidArgument(
        fmt::format("{} {} is out of range; expected 0 to {}", what, index, count - 1));
  }
}

/// Refuses a setting outside [least, most].
inline void check_range(std::string_view what, std::uint64_t value, std::uint64_t least,
                        std::uint64_t most) {
  if (value < least || value > most) {
    throw InvalidArgument(fmt::format("{} is {}; expected {} to {}", what, value, least, most));
  }
}

/// Refuses `count` instances from `first` on, unless they are among the `size` that there are.
inline void check_instances(std::uint64_t first, std::uint64_t count, std::uint64_t size) {
  check_index("instance", first, size);
  check_range("the number of instances", count, 1, size - first);
}

inline void check_chance(std::string_view what, double value) {
  const bool valid = value >= 0 && value <= 1;  // False for NaN.
  if (!valid) throw InvalidArgument(fmt::format("{} is {}; expected 0 to 1", what, value));
}

}  // namespace rollcast::model
