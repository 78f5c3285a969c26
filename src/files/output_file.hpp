#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "files/draft.hpp"

namespace rollcast::io {

struct CloseStream {
  std::vector<char> buffer;  ///< The stream's, which must outlive it.

  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

/// Writes beside a file and replaces it on `commit`, so that a failure leaves it whole. A symbolic
/// link is followed. Pipes, devices and open descriptors such as /dev/stdout are written in place.
class OutputFile {
 public:
  /// @throws InvalidArgument if `path` cannot be written.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// These throw Error if the system refuses. After that, `commit` does too.
  void write(std::string_view bytes);
  void commit();

  /// Whether this is a file of its own, and not written in place. Only then do the two below work.
  [[nodiscard]] bool replaces() const { return draft_ != nullptr; }
  /// As lseek, from which it takes `whence`.
  std::int64_t seek(std::int64_t offset, int whence);
  /// A file without a name on the same disk, which vanishes when it is closed.
  [[nodiscard]] Stream open_scratch();

  /// Throws the Error for `errno`, and gives the file up.
  [[noreturn]] void fail();

 private:
  [[nodiscard]] int open_target();
  [[nodiscard]] int open_draft();

  std::filesystem::path path_;    ///< As the user gave it.
  std::filesystem::path target_;  ///< Where its links lead.
  std::unique_ptr<Draft> draft_;  ///< Null when writing in place.
  int descriptor_ = -1;
};

/// Refuses a path that an OutputFile would, and leaves no trace. A pipe is not tried, since its
/// reader would take that for the end.
void check_writable(const std::filesystem::path& path);

}  // namespace rollcast::io
