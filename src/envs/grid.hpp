#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

namespace rollcast::envs {

/// The characters that a kind of map may hold. `S` is always a start.
struct Legend {
  std::string_view cells;
  std::string_view meanings;
};

inline constexpr Legend kGridworldLegend{"S.#T",
                                         "S (start), . (free), # (forbidden) or T (target)"};
inline constexpr Legend kFrozenLakeLegend{"SFHG", "S (start), F (frozen), H (hole) or G (goal)"};

struct Move {
  int down;
  int right;
};

inline constexpr Move kUp{-1, 0};
inline constexpr Move kDown{1, 0};
inline constexpr Move kLeft{0, -1};
inline constexpr Move kRight{0, 1};
inline constexpr Move kStay{0, 0};

/// A checked map, addressed by state.
class Board {
 public:
  /// @throws InvalidArgument unless `grid` is a rectangle of the legend's cells, with a start.
  Board(const Grid& grid, const Legend& legend);

  [[nodiscard]] std::uint32_t states() const { return static_cast<std::uint32_t>(cells_.size()); }
  [[nodiscard]] char operator[](std::uint32_t state) const { return cells_[state]; }

  /// Where `move` leads, unless it leaves the map.
  [[nodiscard]] std::optional<std::uint32_t> neighbour(std::uint32_t state, Move move) const;

  /// Makes every `S` an equally likely start.
  void add_starts(MdpBuilder& builder) const;

 private:
  std::string cells_;
  std::int64_t width_ = 0;
};

/// A map as typed, with `/` between rows. Spaces and letter case do not matter.
[[nodiscard]] Grid parse_grid(std::string_view text);

/// The same from a file, with a row on each line that is not blank.
[[nodiscard]] Grid read_grid(const std::filesystem::path& path, const Legend& legend);

}  // namespace rollcast::envs
