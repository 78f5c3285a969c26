#pragma once

#include <cstdint>

#include <rollcast/detail/device.cuh>
#include <rollcast/detail/engine.hpp>

namespace rollcast::cuda {

template <class Work>
__global__ void for_each_kernel(const __grid_constant__ Work work, const std::uint32_t count) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) work(static_cast<std::uint32_t>(i));
}

}  // namespace rollcast::cuda

template <class Work>
void rollcast::detail::cuda_for_each(Engine& engine, std::uint32_t count, const Work& work) {
  if (count == 0) return;
  const cuda::Device& device = cuda::device_of(engine);
  const cuda::CurrentDevice current(device.number);
  // Small blocks spread a small batch over every multiprocessor.
  const unsigned suited = count / 128 < device.multiprocessors ? cuda::kWarp : 128;
  const unsigned block = device.block_size > 0 ? device.block_size : suited;
  cuda::enqueue(device, "launch a kernel", cuda::for_each_kernel<Work>,
                {(count - 1) / block + 1, block}, work, count);
}
