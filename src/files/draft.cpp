#include "files/draft.hpp"

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <rollcast/error.hpp>
#include <rollcast/io/unfinished.hpp>

namespace rollcast {
namespace io {
namespace {

/// The drafts of the whole process that are on the disk.
struct Unfinished {
  std::mutex guard;
  std::set<const Draft*> drafts;
};

Unfinished& unfinished() {
  static auto& all = *new Unfinished;  // Never destroyed, since a signal may come during exit.
  return all;
}

using Drafts = std::vector<std::unique_ptr<Draft>>;
thread_local Drafts* held_back = nullptr;

}  // namespace

Draft::Draft(std::filesystem::path target, std::filesystem::path shown)
    : target_(std::move(target)), shown_(std::move(shown)) {
  std::random_device random;
  path_ = target_.parent_path() / fmt::format(".rollcast-{:08x}{:08x}", random(), random());
}

Draft::~Draft() {
  const std::scoped_lock lock(unfinished().guard);
  if (unfinished().drafts.erase(this) > 0) ::unlink(path_.c_str());
}

int Draft::create() {
  constexpr mode_t kModeBeforeUmask = 0666;
  const std::scoped_lock lock(unfinished().guard);
  unfinished().drafts.insert(this);
  const int descriptor =
      ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kModeBeforeUmask);
  if (descriptor < 0) unfinished().drafts.erase(this);
  return descriptor;
}

std::FILE* Draft::open_scratch() const {
  const std::string name = path_.string() + "-scratch";
  const std::scoped_lock lock(unfinished().guard);  // A signal must not come while it has a name.
  std::FILE* scratch = std::fopen(name.c_str(), "w+xe");
  if (scratch != nullptr) ::unlink(name.c_str());
  return scratch;
}

void Draft::replace_target() {
  const std::scoped_lock lock(unfinished().guard);
  if (std::rename(path_.c_str(), target_.c_str()) != 0) fail_to_write(shown_, errno);
  unfinished().drafts.erase(this);
}

void publish(std::unique_ptr<Draft> draft) {
  if (held_back == nullptr) return draft->replace_target();
  held_back->push_back(std::move(draft));
}

void fail_to_write(const std::filesystem::path& path, int cause) {
  throw Error(
      fmt::format("{}: writing failed: {}", path.string(), std::generic_category().message(cause)));
}

}  // namespace io

void commit_together(const Ranks& ranks, const std::function<void()>& write) {
  io::Drafts drafts;
  {
    struct Holding {
      io::Drafts* before;
      ~Holding() { io::held_back = before; }
    } const holding{std::exchange(io::held_back, &drafts)};
    ranks.together(write);
  }
  ranks.together([&] {
    for (auto& draft : drafts) io::publish(std::move(draft));
  });
}

void abandon_unfinished_files() {
  io::unfinished().guard.lock();
  for (const io::Draft* draft : io::unfinished().drafts) ::unlink(draft->path().c_str());
}

}  // namespace rollcast
