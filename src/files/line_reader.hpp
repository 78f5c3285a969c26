#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "files/place.hpp"

namespace rollcast::io {

/// Bounds the memory that a file without line ends, or with an unclosed quote, can take.
inline constexpr std::size_t kMaxLineBytes = 1U << 20;

/// Streams the lines of a text file, which may end in LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(std::filesystem::path path);
  /// Reads `text`, which follows the line of `before` in its file.
  LineReader(Place before, std::string text);

  /// The next line without its end, valid until the next call.
  [[nodiscard]] std::optional<std::string_view> next();

  /// The line that `next` last returned.
  [[nodiscard]] Place place() const { return {&path_, line_}; }

  /// About how much of the file has been read; 1 if its size is not known.
  [[nodiscard]] double share_read() const;

 private:
  bool read_more();

  std::filesystem::path path_;
  /// Not a stream: libc++'s takes a failed read for the end of the file.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::string buffer_;
  std::size_t begin_ = 0;  ///< The first byte of `buffer_` that has not been returned.
  std::uint64_t line_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t taken_ = 0;  ///< The bytes that have come into `buffer_`.
};

}  // namespace rollcast::io
