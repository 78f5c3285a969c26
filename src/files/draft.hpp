#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace rollcast::io {

/// A hidden file beside the one that it is to replace. It is removed unless it has done so.
class Draft {
 public:
  /// `shown` names `target` in messages.
  Draft(std::filesystem::path target, std::filesystem::path shown);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Returns its descriptor, or -1 with `errno` set.
  [[nodiscard]] int create();
  /// A file without a name beside it, or null with `errno` set.
  [[nodiscard]] std::FILE* open_scratch() const;
  void replace_target();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path target_;
  std::filesystem::path shown_;
  std::filesystem::path path_;
};

/// Has a whole draft replace its target: now or, within `commit_together`, at its end.
void publish(std::unique_ptr<Draft> draft);

/// `cause` is a value of errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int cause);

}  // namespace rollcast::io
