#pragma once

#include <cstddef>

#include <rollcast/detail/device.cuh>

namespace rollcast::cuda {

/// From a pool that keeps some of what is freed: cudaMalloc takes longer than most rollouts.
/// The memory is ready for what follows on the device's stream.
[[nodiscard]] void* allocate(const Device& device, std::size_t bytes);

/// Waits for every stream, since another framework's may still be reading the memory.
void release(const Device& device, void* memory) noexcept;

}  // namespace rollcast::cuda
