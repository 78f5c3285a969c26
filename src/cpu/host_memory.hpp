#pragma once

#include <cstddef>

namespace rollcast::cpu {

[[nodiscard]] std::size_t host_memory_size(unsigned sharers = 1);

/// Memory aligned to a cache line, to be given back with std::free.
/// @throws Error if there is not that much.
[[nodiscard]] void* allocate_host(std::size_t bytes);

}  // namespace rollcast::cpu
