#include "files/output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <rollcast/error.hpp>

#include "files/cells.hpp"
#include "files/place.hpp"

namespace rollcast::io {
namespace {

namespace fs = std::filesystem;

bool names_a_descriptor(const fs::path& path) {
  std::error_code ignored;
  return fs::equivalent(path.parent_path(), "/dev/fd", ignored);
}

/// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  for (int i = 0; i < kMostLinks && !names_a_descriptor(path); ++i) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(follow_links(path_)) {
  if (path_.empty()) throw InvalidArgument("the name of the file to write is empty");
  descriptor_ = open_target();
  if (descriptor_ < 0) {
    Place{&path_}.refuse("cannot be written: " + std::generic_category().message(errno));
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

int OutputFile::open_target() {
  if (names_a_descriptor(target_)) {
    // A copy shares the offset, so `> file` and `>> file` keep what else is written there.
    const auto number = parse_integer(target_.filename().string()).value_or(-1);
    return ::fcntl(std::in_range<int>(number) ? static_cast<int>(number) : -1, F_DUPFD_CLOEXEC, 0);
  }
  struct stat old{};
  if (::stat(target_.c_str(), &old) != 0) return errno == ENOENT ? open_draft() : -1;
  if (!S_ISREG(old.st_mode)) return ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);

  // Renaming would get around a file's being read-only, and would lose its permissions.
  if (::access(target_.c_str(), W_OK) != 0) return -1;
  const int descriptor = open_draft();
  if (descriptor >= 0) ::fchmod(descriptor, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  return descriptor;
}

int OutputFile::open_draft() {
  draft_ = std::make_unique<Draft>(target_, path_);
  return draft_->create();
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  // Some file systems report a full disk only now.
  if (draft_ && ::fsync(descriptor_) != 0) fail();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (draft_) publish(std::move(draft_));
}

std::int64_t OutputFile::seek(std::int64_t offset, int whence) {
  const off_t position = ::lseek(descriptor_, offset, whence);
  if (position < 0) fail();
  return position;
}

Stream OutputFile::open_scratch() {
  Stream scratch(draft_->open_scratch());
  if (!scratch) fail();
  constexpr std::size_t kBufferBytes = 1U << 17;
  std::vector<char>& buffer = scratch.get_deleter().buffer;
  buffer.resize(kBufferBytes);
  std::setvbuf(scratch.get(), buffer.data(), _IOFBF, buffer.size());
  return scratch;
}

void OutputFile::fail() {
  const int cause = errno;
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
  fail_to_write(path_, cause);
}

void check_writable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_other(path, ignored)) static_cast<void>(OutputFile(path));
}

}  // namespace rollcast::io
