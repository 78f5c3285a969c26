// All that product code needs to know about the emulator.
#pragma once

#include <cstddef>

namespace emulator {

/// The running block's `extern __shared__` array.
std::byte* dynamic_shared_memory();

/// Lets the CPU touch device memory while it lives; at any other time ASan reports a touch.
/// Hold one around Thrust calls, which run as plain loops here. May be nested.
class DeviceAccess {
 public:
  DeviceAccess();
  ~DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
};

}  // namespace emulator
