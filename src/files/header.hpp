#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/line_reader.hpp"

namespace rollcast::io {

/// A column that a format defines.
struct Column {
  std::string_view name;
  bool required = false;
  /// What else people call it, between spaces. In a table that lacks the column, these and near
  /// misses of `name` are refused: ignoring them as extra columns would silently drop their data.
  std::string_view mistaken_names;
  std::string_view synonym;  ///< Serves if the name is not there.
  bool quiet = false;        ///< Without the column, no other is suspected of being it.
};

inline constexpr Column kStepColumn{"step", false, "t h time stage period"};

/// How a file lays out the columns of a format.
struct Header {
  static constexpr std::size_t kAbsent = ~std::size_t{0};

  char delimiter = ',';
  std::vector<std::string> titles;
  std::vector<std::size_t> positions;  ///< [column], an index into `titles`, or kAbsent.
};

/// Reads up to the first line that names every required column. The lines above it are a title.
[[nodiscard]] Header read_header(LineReader& lines, std::span<const Column> columns);

}  // namespace rollcast::io
