#pragma once

#include <filesystem>
#include <string_view>

namespace rollcast::io {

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

 private:
  [[nodiscard]] int open_target();
  [[nodiscard]] int open_temporary();
  [[noreturn]] void fail();

  std::filesystem::path path_;       ///< As the user gave it.
  std::filesystem::path target_;     ///< Where its links lead.
  std::filesystem::path temporary_;  ///< Empty when writing in place.
  int descriptor_ = -1;
};

}  // namespace rollcast::io
