#include <cstddef>
#include <memory>

#include <cuda_runtime_api.h>

#include <rollcast/buffer.hpp>
#include <rollcast/error.hpp>

#include "workloads.hpp"

namespace rollcast::bench {

Run prepare_device_copy(const Context& context, std::uint64_t /*scale*/) {
  constexpr std::size_t kBytes = std::size_t{1} << 30;  // Far more than any cache holds.
  const auto memory = std::make_shared<Buffer<std::byte>>(context, 2 * kBytes);
  memory->zero();
  return [=] {
    const cudaError_t status =
        cudaMemcpyAsync(memory->data() + kBytes, memory->data(), kBytes, cudaMemcpyDeviceToDevice);
    if (status != cudaSuccess) throw Error(cudaGetErrorString(status));
    context.synchronize();
    return Done{.items = kBytes, .bytes = 2 * kBytes};
  };
}

}  // namespace rollcast::bench
