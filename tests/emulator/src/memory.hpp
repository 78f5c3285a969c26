#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace emulator {

inline constexpr std::size_t kDeviceBytes = std::size_t{4} << 30;

struct Free {
  void operator()(std::byte* memory) const { std::free(memory); }
};
using Memory = std::unique_ptr<std::byte, Free>;

/// Exactly `bytes` bytes, so that ASan sees an overrun. They hold junk, so that a kernel which
/// counts on zeros gets wrong answers.
Memory allocate_junk(std::size_t bytes);

}  // namespace emulator
