#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/generate.hpp>
#include <rollcast/core/lattice.hpp>

namespace rollcast::core {

struct DeepSeaRule {
  Lattice sea;

  /// The action that swims right in `cell`. The other swims left.
  [[nodiscard]] ROLLCAST_INLINE static std::uint32_t right_action(const Draws& draws,
                                                                  std::uint32_t cell) {
    return below(2, draws.block(Topic::kTask, cell).word[0]);
  }

  ROLLCAST_INLINE void fill(const Site& site, const RowOutput& row) const {
    const bool right = site.action == right_action(site.draws, site.state);
    const std::uint32_t aside = sea.after(site.state, right ? Heading::kRight : Heading::kLeft);
    const std::uint32_t next = sea.after(aside, Heading::kDown);
    const double treasure = aside == site.state ? 1 : 0;
    row.set(0, {1, next, right ? treasure - 0.01 / sea.width : 0, next == aside});
  }
};

}  // namespace rollcast::core
