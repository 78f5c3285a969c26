#include "files/line_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

namespace rollcast::io {

LineReader::LineReader(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe"), std::fclose) {
  if (!file_) place().refuse("cannot be opened: " + std::generic_category().message(errno));
  if (is_regular_file(path_)) size_ = place().file_size();
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (read_more() && buffer_.starts_with(kByteOrderMark)) begin_ = kByteOrderMark.size();
}

LineReader::LineReader(Place before, std::string text)
    : path_(*before.file), buffer_(std::move(text)), line_(before.line) {}

std::optional<std::string_view> LineReader::next() {
  std::string_view rest;
  std::size_t length = 0;
  for (bool more = true;; more = read_more()) {
    rest = std::string_view(buffer_).substr(begin_);
    length = std::strcspn(buffer_.c_str() + begin_, "\r\n");
    // It takes the byte after a CR to tell whether the line ends in CRLF.
    if (!more || length + 1 < rest.size() || length > kMaxLineBytes) break;
  }
  if (rest.empty()) return std::nullopt;

  ++line_;
  if (length > kMaxLineBytes) {
    place().refuse(fmt::format("the line is longer than {} bytes", kMaxLineBytes));
  }
  const std::string_view end = rest.substr(length, 2);
  if (end.starts_with('\0')) {
    place().refuse("this is binary data or UTF-16; expected text saved as UTF-8");
  }
  begin_ += length + (end == "\r\n" ? 2 : std::min<std::size_t>(end.size(), 1));
  return rest.substr(0, length);
}

double LineReader::share_read() const {
  return taken_ < size_ ? static_cast<double>(taken_) / static_cast<double>(size_) : 1;
}

bool LineReader::read_more() {
  constexpr std::size_t kChunkBytes = 1U << 16;
  if (!file_) return false;
  buffer_.erase(0, std::exchange(begin_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + kChunkBytes);
  const std::size_t count = std::fread(buffer_.data() + kept, 1, kChunkBytes, file_.get());
  if (std::ferror(file_.get()) != 0)
    place().refuse("cannot be read: " + std::generic_category().message(errno));
  buffer_.resize(kept + count);
  taken_ += count;
  return buffer_.size() > kept;
}

}  // namespace rollcast::io
