#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/generate.hpp>
#include <rollcast/core/lattice.hpp>

// The rules of the dark rooms, whose instances differ in where their landmarks are.
namespace rollcast::core {

struct Card {
  std::uint32_t first;
  std::uint32_t second;
};

/// Deals out the pairs of numbers below `side` like cards: each run of side x side instances has
/// every pair once. A Feistel network gives an instance its pair without a look at the others.
[[nodiscard]] ROLLCAST_INLINE Card dealt_pair(const Draws& draws, std::uint32_t side) {
  constexpr std::uint32_t kRounds = 8;
  const std::uint64_t pairs = std::uint64_t{side} * side;
  const Draws deck{draws.key, draws.instance / pairs};
  Card pair{static_cast<std::uint32_t>(draws.instance % pairs / side),
            static_cast<std::uint32_t>(draws.instance % side)};
  ROLLCAST_DO_NOT_UNROLL
  for (std::uint32_t round = 0; round < kRounds; ++round) {
    const std::uint32_t shift = below(side, deck.block(Topic::kTask, pair.second, round).word[0]);
    pair = {pair.second, (pair.first + shift) % side};
  }
  return pair;
}

/// Stands for a landmark's cell where it is to be dealt.
inline constexpr std::uint32_t kAnyCell = 0xFFFFFFFF;

/// The cells of an instance's key and goal. A room without a key ignores the first.
struct Landmarks {
  std::uint32_t key;
  std::uint32_t goal;
};

struct DealLandmarks {
  PhiloxKey key;
  std::uint64_t first_instance;
  std::uint32_t size;
  Landmarks pinned;
  Landmarks* landmarks;  ///< [instance]

  ROLLCAST_INLINE void operator()(std::uint32_t slot) const {
    const Draws draws{key, first_instance + slot};
    if (pinned.key == kAnyCell && pinned.goal == kAnyCell) {
      const Card cells = dealt_pair(draws, size * size);
      landmarks[slot] = {cells.first, cells.second};
      return;
    }
    const Card place = dealt_pair(draws, size);
    const std::uint32_t cell = place.first * size + place.second;
    landmarks[slot] = {pinned.key == kAnyCell ? cell : pinned.key,
                       pinned.goal == kAnyCell ? cell : pinned.goal};
  }
};

inline constexpr std::uint32_t kRoomActions = 5;

[[nodiscard]] ROLLCAST_INLINE Heading room_move(std::uint32_t action) {
  if (action < 2) return action == 0 ? Heading::kDown : Heading::kUp;
  if (action < 4) return action == 2 ? Heading::kRight : Heading::kLeft;
  return Heading::kStay;
}

struct DarkroomRule {
  Lattice room;
  const Landmarks* landmarks;  ///< [instance]

  ROLLCAST_INLINE void fill(const Site& site, const RowOutput& row) const {
    const std::uint32_t next = room.after(site.state, room_move(site.action));
    row.set(0, {1, next, next == landmarks[site.slot].goal ? 1.0 : 0.0});
  }
};

/// A state is the cell, plus the number of cells once the key is held.
struct KeyToDoorRule {
  Lattice room;
  const Landmarks* landmarks;  ///< [instance]

  ROLLCAST_INLINE void fill(const Site& site, const RowOutput& row) const {
    const bool has_key = site.state >= room.cells();
    const std::uint32_t cell =
        room.after(site.state - (has_key ? room.cells() : 0), room_move(site.action));
    const bool found = cell == (has_key ? landmarks[site.slot].goal : landmarks[site.slot].key);
    row.set(0,
            {1, cell + (has_key || found ? room.cells() : 0), found ? 1.0 : 0.0, has_key && found});
  }
};

}  // namespace rollcast::core
