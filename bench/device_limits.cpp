#include <cstddef>
#include <cstdint>
#include <memory>

#include <cuda_runtime_api.h>

#include <rollcast/buffer.hpp>
#include <rollcast/error.hpp>

#include "workloads.hpp"

namespace rollcast::bench {
namespace {

/// Its bytes count reads and writes. The host waits for it.
Run copy(const Context& context, std::size_t bytes) {
  const auto memory = std::make_shared<Buffer<std::byte>>(context, 2 * bytes);
  memory->zero();
  return [=] {
    const cudaError_t status =
        cudaMemcpyAsync(memory->data() + bytes, memory->data(), bytes, cudaMemcpyDeviceToDevice);
    if (status != cudaSuccess) throw Error(cudaGetErrorString(status));
    context.synchronize();
    return Done{.items = 1, .bytes = 2 * bytes};
  };
}

}  // namespace

std::vector<Workload> device_limits() {
  constexpr std::size_t kBeyondCaches = std::size_t{1} << 30;
  return {
      {"copy", [](const Context& context) { return copy(context, kBeyondCaches); }},
      {"round-trip", [](const Context& context) { return copy(context, sizeof(std::uint32_t)); }}};
}

}  // namespace rollcast::bench
