// Lets a test break the device, or fill it.
#pragma once

#include <cstddef>

namespace emulator {

/// The kernels that have been launched so far.
int launches();

/// While it lives, the kernel after the next `sound` ones faults. As on a GPU, that shows only in
/// later calls.
class Fault {
 public:
  explicit Fault(int sound);
  ~Fault();
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
};

/// While it lives, only `bytes` of the device's memory are free.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::size_t bytes);
  ~MemoryLimit();
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;

  [[nodiscard]] static std::size_t bytes_left();

 private:
  std::size_t taken_;
};

}  // namespace emulator
