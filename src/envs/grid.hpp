#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <rollcast/core/lattice.hpp>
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

/// A checked map, addressed by state.
class Board {
 public:
  /// @throws InvalidArgument unless `grid` is a rectangle of the legend's cells, with a start.
  Board(const Grid& grid, const Legend& legend);

  [[nodiscard]] std::uint32_t states() const { return static_cast<std::uint32_t>(cells_.size()); }
  [[nodiscard]] char operator[](std::uint32_t state) const { return cells_[state]; }
  [[nodiscard]] const std::string& cells() const { return cells_; }
  [[nodiscard]] core::Lattice lattice() const { return {width_, states() / width_}; }

  /// Makes every `S` an equally likely start.
  void add_starts(MdpBuilder& builder) const;

 private:
  std::string cells_;
  std::uint32_t width_ = 0;
};

/// The side of a square map. @throws InvalidArgument if it is below `least`, or far too long.
[[nodiscard]] std::uint32_t checked_side(std::uint32_t size, std::uint32_t least = 1);

[[nodiscard]] std::uint64_t bytes_of_square_grid(std::uint32_t size);

/// Where episodes start in a square room, unless that is anywhere.
[[nodiscard]] std::optional<std::uint32_t> start_cell(std::uint32_t size, RoomStart start);

[[nodiscard]] Grid fold_into_rows(std::string_view cells, std::uint32_t width);

/// A map as typed, with `/` between rows. Spaces and letter case do not matter.
[[nodiscard]] Grid parse_grid(std::string_view text);

/// The same from a file, with a row on each line that is not blank.
[[nodiscard]] Grid read_grid(const std::filesystem::path& path, const Legend& legend);

}  // namespace rollcast::envs
