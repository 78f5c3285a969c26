#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "io/place.hpp"
#include "io/text.hpp"

namespace rollcast::io {

enum class Format : std::uint8_t { kCsv, kTsv };

/// The format that a path's extension stands for. Pipes and devices have none, and are CSV.
inline Format format_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension.empty() || extension == ".csv" || extension == ".txt") return Format::kCsv;
  if (extension == ".tsv") return Format::kTsv;
  Place{&path}.refuse(
      fmt::format("{} files are not supported; expected .csv, .tsv or .txt", extension));
}

}  // namespace rollcast::io
