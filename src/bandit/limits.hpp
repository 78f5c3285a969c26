#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <fmt/format.h>

#include <rollcast/bandit.hpp>
#include <rollcast/error.hpp>

#include "model/checks.hpp"

namespace rollcast::bandit {

// Within these, no sum or square of a run leaves the range of float32.
inline constexpr double kLargest = 1e12;       ///< Of a mean, a deviation or a scale.
inline constexpr double kLargestFactor = 1e6;  ///< Of a feature or an entry of theta.

inline void check_number(std::string_view what, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InvalidArgument(fmt::format("{} is {}; expected {} to {}", what, value, least, most));
}

/// `policy` is one arm, or one for each context.
inline void check_policy(const Bandit& bandit, std::span<const std::uint32_t> policy) {
  if (policy.empty() || (policy.size() != 1 && policy.size() != bandit.contexts)) {
    throw InvalidArgument(
        fmt::format("the fixed policy has {} arms; expected one, or one for each of {} contexts",
                    policy.size(), bandit.contexts));
  }
  for (const std::uint32_t arm : policy) model::check_index("arm", arm, bandit.arms);
}

}  // namespace rollcast::bandit
