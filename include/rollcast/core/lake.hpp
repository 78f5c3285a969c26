#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/generate.hpp>
#include <rollcast/core/lattice.hpp>

namespace rollcast::core {

inline constexpr std::uint32_t kLakeActions = 4;

/// FrozenLake on given maps. An action is the Heading of the same number.
struct LakeRule {
  Lattice lake;
  bool slippery;
  const char* maps;  ///< [instance][cell], each S, F, H or G.

  /// Calls `visit(term)` for each distinct outcome, ordered by next state.
  template <class Visit>
  ROLLCAST_INLINE void for_each_term(std::uint32_t slot, std::uint32_t state, std::uint32_t action,
                                     const Visit& visit) const {
    const char* map = maps + std::size_t{slot} * lake.cells();
    const auto ends = [&](std::uint32_t cell) { return map[cell] == 'H' || map[cell] == 'G'; };
    if (ends(state)) return visit(Term{1, state, 0, true});

    const auto move = static_cast<Heading>(action);
    const std::uint32_t ahead = lake.after(state, move);
    const std::uint32_t left = slippery ? lake.after(state, turned(move, 1)) : ahead;
    const std::uint32_t right = slippery ? lake.after(state, turned(move, 3)) : ahead;
    for (std::uint32_t least = 0, thirds = 0; thirds < 3;) {
      // A cell below `least` wraps round, and so is never the nearest.
      std::uint32_t nearest = ahead - least;
      if (left - least < nearest) nearest = left - least;
      if (right - least < nearest) nearest = right - least;
      const std::uint32_t next = least + nearest;
      const std::uint32_t ways =
          (ahead == next ? 1 : 0) + (left == next ? 1 : 0) + (right == next ? 1 : 0);
      visit(Term{ways * (1.0 / 3), next, map[next] == 'G' ? 1.0 : 0.0, ends(next)});
      thirds += ways;
      least = next + 1;
    }
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t width(const Site& site) const {
    std::uint32_t count = 0;
    for_each_term(site.slot, site.state, site.action, [&](const Term& /*term*/) { ++count; });
    return count;
  }

  ROLLCAST_INLINE void fill(const Site& site, const RowOutput& row) const {
    std::uint32_t count = 0;
    for_each_term(site.slot, site.state, site.action,
                  [&](const Term& term) { row.set(count++, term); });
  }
};

/// Each instance has an endless sequence of maps, and takes the first that can be crossed.
struct RandomLakes {
  PhiloxKey key;
  std::uint64_t first_instance;
  Lattice lake;
  std::uint64_t frozen;  ///< The probability of `F`, times 2^32.

  [[nodiscard]] ROLLCAST_INLINE char cell(std::uint32_t slot, std::uint32_t attempt,
                                          std::uint32_t index) const {
    if (index == 0) return 'S';
    if (index + 1 == lake.cells()) return 'G';
    const Draws draws{key, first_instance + slot};
    return draws.block(Topic::kTask, index, attempt).word[0] < frozen ? 'F' : 'H';
  }
};

/// Stands for the attempt of an instance that found no map to cross.
inline constexpr std::uint32_t kNoCrossing = 0xFFFFFFFF;

/// Finds the attempt that an instance takes. It draws only the cells that its search comes to, so
/// a map that is blocked near the start costs next to nothing.
struct FindCrossings {
  RandomLakes lakes;
  std::uint32_t* seen;      ///< [instance][cell], the last attempt to come there; 0 at first.
  std::uint32_t* pending;   ///< [instance][cell], scratch.
  std::uint32_t* attempts;  ///< [instance]

  ROLLCAST_INLINE void operator()(std::uint32_t slot) const {
    // Counting cells rather than maps makes giving up take about as long at any density.
    std::int64_t patience = (std::int64_t{1} << 21) + std::int64_t{16} * lakes.lake.cells();
    constexpr std::uint32_t kMostAttempts = 1U << 20;
    std::uint32_t attempt = 1;
    while (patience > 0 && attempt < kMostAttempts && !crosses(slot, attempt, patience)) ++attempt;
    attempts[slot] = patience > 0 && attempt < kMostAttempts ? attempt : kNoCrossing;
  }

  [[nodiscard]] ROLLCAST_INLINE bool crosses(std::uint32_t slot, std::uint32_t attempt,
                                             std::int64_t& patience) const {
    const std::size_t first = std::size_t{slot} * lakes.lake.cells();
    std::uint32_t count = 1;
    pending[first] = 0;
    seen[first] = attempt;
    for (; count > 0; --patience) {
      const std::uint32_t cell = pending[first + --count];
      // Up and left go first, so that the search goes on from down or right.
      for (std::uint32_t turns = 0; turns < 4; ++turns) {
        const std::uint32_t next = lakes.lake.after(cell, turned(Heading::kUp, turns));
        if (seen[first + next] == attempt) continue;
        seen[first + next] = attempt;
        const char ground = lakes.cell(slot, attempt, next);
        if (ground == 'G') return true;
        if (ground == 'F') pending[first + count++] = next;
      }
    }
    return false;
  }
};

/// Writes a cell of the map that FindCrossings chose.
struct DrawLakes {
  RandomLakes lakes;
  const std::uint32_t* attempts;  ///< [instance]
  char* maps;                     ///< [instance][cell]

  ROLLCAST_INLINE void operator()(std::uint32_t i) const {
    const std::uint32_t slot = i / lakes.lake.cells();
    maps[i] = lakes.cell(slot, attempts[slot], i % lakes.lake.cells());
  }
};

}  // namespace rollcast::core
