#include "envs/grid.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "files/line_reader.hpp"
#include "files/text.hpp"
#include "model/checks.hpp"

namespace rollcast::envs {
namespace {

std::string tidy_row(std::string_view text) {
  std::string row = io::upper_case(io::trim(text));
  std::erase_if(row, [](char c) { return c == ' ' || c == '\t'; });
  return row;
}

void check_row(const Grid& grid, std::size_t index, const Legend& legend) {
  const std::string_view row = grid.rows[index];
  if (const std::size_t bad = row.find_first_not_of(legend.cells); bad != std::string_view::npos) {
    const std::size_t bytes = io::utf8_prefix(row.substr(bad), 1);
    throw InvalidArgument(fmt::format(
        "row {}, column {} of the map is {}; expected {}", index + 1, bad + 1,
        bytes > 0 ? io::quote(row.substr(bad, bytes)) : "not valid UTF-8", legend.meanings));
  }
  if (row.size() != grid.rows.front().size()) {
    throw InvalidArgument(fmt::format("row {} of the map has {} cells; expected {}, as in row 1",
                                      index + 1, row.size(), grid.rows.front().size()));
  }
}

void check_has_start(const Grid& grid) {
  const auto has_start = [](const std::string& row) { return row.contains('S'); };
  if (std::ranges::none_of(grid.rows, has_start)) {
    throw InvalidArgument("the map has no start; expected at least one S");
  }
}

}  // namespace

Board::Board(const Grid& grid, const Legend& legend) {
  for (std::size_t i = 0; i < grid.rows.size(); ++i) {
    check_row(grid, i, legend);
    cells_ += grid.rows[i];
  }
  check_has_start(grid);
  model::check_range("the number of cells", cells_.size(), 1, kMaxRows);
  width_ = static_cast<std::uint32_t>(grid.rows.front().size());
}

void Board::add_starts(MdpBuilder& builder) const {
  const double share = 1 / static_cast<double>(std::ranges::count(cells_, 'S'));
  for (std::uint32_t state = 0; state < states(); ++state) {
    if (cells_[state] == 'S') builder.add_start(state, share);
  }
}

std::uint32_t checked_side(std::uint32_t size, std::uint32_t least) {
  constexpr std::uint32_t kLongestSide = 1U << 12;
  model::check_range("the size", size, least, kLongestSide);
  return size;
}

std::uint64_t bytes_of_square_grid(std::uint32_t size) {
  return sizeof(Grid) + size * (sizeof(std::string) + size);
}

std::optional<std::uint32_t> start_cell(std::uint32_t size, RoomStart start) {
  if (start == RoomStart::kRandom) return std::nullopt;
  return start == RoomStart::kCorner ? 0 : size / 2 * (size + 1);
}

Grid fold_into_rows(std::string_view cells, std::uint32_t width) {
  Grid grid;
  grid.rows.reserve(cells.size() / width);
  for (; !cells.empty(); cells.remove_prefix(width)) grid.rows.emplace_back(cells.substr(0, width));
  return grid;
}

Grid parse_grid(std::string_view text) {
  Grid grid;
  for (const std::string_view row : io::split(text, '/')) grid.rows.push_back(tidy_row(row));
  return grid;
}

Grid read_grid(const std::filesystem::path& path, const Legend& legend) {
  Grid grid;
  io::LineReader lines(path);
  while (const auto line = lines.next()) {
    if (io::trim(*line).empty()) continue;
    grid.rows.push_back(tidy_row(*line));
    lines.place().blame([&] { check_row(grid, grid.rows.size() - 1, legend); });
  }
  io::Place{&path}.blame([&] { check_has_start(grid); });
  return grid;
}

}  // namespace rollcast::envs
