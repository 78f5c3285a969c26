// What cudaLaunchKernelEx is made of.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>

#include <cuda_runtime_api.h>

namespace emulator {

/// Calls `thread_body` once for each thread of the grid, unless a GPU would refuse the launch.
cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel,
                   const std::function<void()>& thread_body);

/// Aborts unless `pointer` is null or points at device memory.
void check_device_pointer(const void* pointer);

/// Under ASan, aborts if a pointer-sized word of `object` points at the host's heap.
void check_no_host_pointers(std::span<const std::byte> object);

template <class T>
void check_argument([[maybe_unused]] T argument) {
  static_assert(std::is_trivially_copyable_v<T>, "kernel arguments are copied byte by byte");
  if constexpr (std::is_pointer_v<T>) {
    check_device_pointer(argument);
  } else {
    // Padding holds leftovers of old pointers, so structs are searched only where it can be wiped.
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&argument);
    check_no_host_pointers(std::as_bytes(std::span(&argument, 1)));
#endif
  }
}

}  // namespace emulator
