#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>

namespace rollcast::core {

enum class Heading : std::uint8_t { kLeft, kDown, kRight, kUp, kStay };

/// One of the four directions, turned anticlockwise.
[[nodiscard]] ROLLCAST_INLINE Heading turned(Heading move, std::uint32_t quarter_turns) {
  return static_cast<Heading>((static_cast<std::uint32_t>(move) + quarter_turns) % 4);
}

/// A rectangle of cells, numbered row x width + column from the top left.
struct Lattice {
  std::uint32_t width;
  std::uint32_t height;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t cells() const { return width * height; }

  /// Where `move` leads. A move off the map stays in place.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t after(std::uint32_t cell, Heading move) const {
    if (move == Heading::kLeft && cell % width > 0) return cell - 1;
    if (move == Heading::kDown && cell + width < cells()) return cell + width;
    if (move == Heading::kRight && cell % width + 1 < width) return cell + 1;
    if (move == Heading::kUp && cell >= width) return cell - width;
    return cell;
  }
};

}  // namespace rollcast::core
