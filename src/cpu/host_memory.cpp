#include "cpu/host_memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <rollcast/error.hpp>

namespace rollcast::cpu {
namespace {

/// A container's limit, in either version of cgroups, or else the machine's.
std::size_t installed_memory() {
  auto size = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(file) >> limit) size = std::min(size, limit);
  }
  return size;
}

}  // namespace

std::size_t host_memory_size(unsigned sharers) {
  static const std::size_t installed = installed_memory();
  std::size_t size = installed / sharers;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_RSS}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      size = std::min<std::size_t>(size, limit.rlim_cur);
  }
  return size;
}

void* allocate_host(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  const std::size_t padded = (bytes + alignment - 1) / alignment * alignment;
  void* memory = std::aligned_alloc(alignment, padded);
  if (memory == nullptr) {
    throw Error(fmt::format("out of host memory: {:.3g} GB more are needed",
                            static_cast<double>(bytes) / 1e9));
  }
#ifdef MADV_HUGEPAGE
  // Random reads of a large table otherwise spend most of their time on address translation.
  if (alignment == kHugePage) madvise(memory, padded, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace rollcast::cpu
