#include "cpu/host_memory.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <rollcast/error.hpp>

namespace rollcast::cpu {

std::size_t host_memory_size() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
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
