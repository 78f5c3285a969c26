#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>

namespace rollcast::detail {

struct NarrowIndex {
  const std::int64_t* from;
  std::uint32_t* to;

  ROLLCAST_INLINE void operator()(std::uint32_t i) const {
    to[i] = from[i] >> 32 == 0 ? static_cast<std::uint32_t>(from[i]) : ~0U;
  }
};

}  // namespace rollcast::detail
