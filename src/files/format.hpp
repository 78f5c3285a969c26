#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "files/place.hpp"
#include "files/text.hpp"

namespace rollcast::io {

enum class Format : std::uint8_t { kCsv, kTsv, kNpy, kNpz, kCassandra };

/// Which of the `accepted` formats a path's extension stands for. Pipes and devices have none, and
/// are CSV.
inline Format format_of(const std::filesystem::path& path, std::initializer_list<Format> accepted) {
  constexpr std::array<std::pair<std::string_view, Format>, 7> kExtensions{
      {{".csv", Format::kCsv},
       {".tsv", Format::kTsv},
       {".txt", Format::kCsv},
       {".npy", Format::kNpy},
       {".npz", Format::kNpz},
       {".mdp", Format::kCassandra},
       {".pomdp", Format::kCassandra}}};
  const std::string given = lower_case(path.extension().string());
  std::vector<std::string_view> expected;
  for (const auto& [extension, format] : kExtensions) {
    if (!std::ranges::contains(accepted, format)) continue;
    if (extension == (given.empty() ? ".csv" : given)) return format;
    expected.push_back(extension);
  }
  Place{&path}.refuse(
      fmt::format("the extension is {}; expected {}", quote(given), fmt::join(expected, " or ")));
}

/// For results that go to a table or a .npz.
inline bool holds_arrays(const std::filesystem::path& path) {
  return format_of(path, {Format::kCsv, Format::kTsv, Format::kNpz}) == Format::kNpz;
}

}  // namespace rollcast::io
