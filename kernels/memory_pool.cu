#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "memory_pool.cuh"

namespace rollcast::cuda {
namespace {

/// Our own, so that its settings are no other library's business. It lasts as long as the process.
cudaMemPool_t pool_of(const Device& device) {
  static std::mutex guard;
  static std::map<int, cudaMemPool_t> pools;
  const std::scoped_lock lock(guard);
  cudaMemPool_t& pool = pools[device.number];
  if (pool != nullptr) return pool;

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device.number};
  check(cudaMemPoolCreate(&pool, &properties), "make a memory pool");
  std::uint64_t kept_bytes = device.memory_bytes / 32;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "make a memory pool");
  return pool;
}

}  // namespace

void* allocate(const Device& device, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_of(device), device.stream),
        ("allocate " + std::to_string(bytes) + " bytes").c_str());
  return memory;
}

}  // namespace rollcast::cuda
