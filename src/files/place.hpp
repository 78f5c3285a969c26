#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <fmt/format.h>

#include <rollcast/context.hpp>
#include <rollcast/error.hpp>

namespace rollcast::io {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 40;

/// Where in a file something is wrong.
struct Place {
  const std::filesystem::path* file;
  std::uint64_t line = 0;  ///< From 1, or 0 for the file as a whole.

  [[noreturn]] void refuse(std::string_view cause) const {
    if (line == 0) throw InvalidArgument(fmt::format("{}: {}", file->string(), cause));
    throw InvalidArgument(fmt::format("{}, line {}: {}", file->string(), line, cause));
  }

  /// Runs code that knows nothing of files, and adds this place to what it refuses.
  template <class Work>
  [[nodiscard]] decltype(auto) blame(const Work& work) const {
    try {
      return work();
    } catch (const InvalidArgument& error) {
      refuse(error.what());
    }
  }

  /// Refuses a file that is not there, or is beyond the limit.
  [[nodiscard]] std::uint64_t file_size() const {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(*file, error);
    if (error) refuse("cannot be opened: " + error.message());
    if (size > kMaxFileBytes)
      refuse(fmt::format("the file has {} bytes; expected at most 1 TiB", size));
    return size;
  }

  /// A small compressed file can claim more than any host holds.
  void require_memory(double bytes, std::string_view what) const {
    blame([&] { Context::reference().require_memory(bytes, what); });
  }
};

}  // namespace rollcast::io
