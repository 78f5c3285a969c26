#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "memory_pool.cuh"

namespace rollcast::cuda {
namespace {

std::size_t kept_bytes(const Device& device) { return device.memory_bytes / 32; }

/// Our own, so that its settings are no other library's business. It lasts as long as the process.
cudaMemPool_t pool_of(const Device& device) {
  static std::mutex guard;
  // Never destroyed, because static objects free device memory during exit.
  static auto& pools = *new std::map<int, cudaMemPool_t>;
  const std::scoped_lock lock(guard);
  cudaMemPool_t& pool = pools[device.number];
  if (pool != nullptr) return pool;

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device.number};
  check(cudaMemPoolCreate(&pool, &properties), "make a memory pool");
  std::uint64_t threshold = kept_bytes(device);
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold),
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

void release(const Device& device, void* memory) noexcept {
  int previous = 0;
  cudaGetDevice(&previous);
  cudaSetDevice(device.number);
  cudaDeviceSynchronize();
  cudaFree(memory);
  cudaMemPoolTrimTo(pool_of(device),
                    kept_bytes(device));  // Or it would wait for a synchronisation.
  cudaSetDevice(previous);
  cudaGetLastError();  // A fault of the device lasts, so the next call that can throw reports it.
}

}  // namespace rollcast::cuda
