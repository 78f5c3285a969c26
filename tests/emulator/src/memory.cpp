// Device memory: heap blocks that are kept in a list, and that ASan hides from the host.
#include "memory.hpp"

#include <cstring>
#include <iterator>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include <cuda_runtime.h>

#include "emulator/faults.hpp"
#include "errors.hpp"
#include "sanitizers.hpp"

namespace emulator {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr int kJunk = 0xCD;

struct Allocation {
  Memory memory;
  std::size_t bytes;
};

/// By first byte. Never destroyed, because static objects free device memory during exit.
std::map<const std::byte*, Allocation>& allocations() {
  static auto* const all = new std::map<const std::byte*, Allocation>;
  return *all;
}

std::size_t bytes_in_use = 0;
int open_accesses = 0;

/// Whether `bytes` bytes from `pointer` on lie within one allocation.
bool on_device(const void* pointer, std::size_t bytes) {
  const auto* begin = static_cast<const std::byte*>(pointer);
  const auto following = allocations().upper_bound(begin);
  if (following == allocations().begin()) return false;
  const auto& [base, allocation] = *std::prev(following);
  return bytes <= allocation.bytes && begin <= base + (allocation.bytes - bytes);
}

bool on_host_heap(const void* pointer) {
  if (!__asan_locate_address || on_device(pointer, 0)) return false;
  void* region = nullptr;
  std::size_t bytes = 0;
  const std::string_view kind = __asan_locate_address(pointer, nullptr, 0, &region, &bytes);
  // ASan also says "heap" of an address that is merely near a block.
  return kind == "heap" && pointer >= region && pointer < static_cast<std::byte*>(region) + bytes;
}

void check_range(const void* pointer, std::size_t bytes, bool device_expected) {
  if (device_expected && !on_device(pointer, bytes)) die("range is not within device memory");
  if (!device_expected && on_device(pointer, 1)) die("device memory was passed as host memory");
}

void mark_all(void (*mark)(const volatile void*, std::size_t)) {
  if (mark == nullptr) return;
  for (const auto& [base, allocation] : allocations()) mark(base, allocation.bytes);
}

}  // namespace

Memory allocate_junk(std::size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, kAlignment, bytes) != 0) die("the host is out of memory");
  return Memory(static_cast<std::byte*>(std::memset(memory, kJunk, bytes)));
}

MemoryLimit::MemoryLimit(std::size_t bytes) : taken_(bytes_left() - bytes) {
  bytes_in_use += taken_;
}
MemoryLimit::~MemoryLimit() { bytes_in_use -= taken_; }
std::size_t MemoryLimit::bytes_left() { return kDeviceBytes - bytes_in_use; }

DeviceAccess::DeviceAccess() {
  if (open_accesses++ == 0) mark_all(__asan_unpoison_memory_region);
}

DeviceAccess::~DeviceAccess() {
  if (--open_accesses == 0) mark_all(__asan_poison_memory_region);
}

void check_device_pointer(const void* pointer) {
  if (pointer != nullptr && !on_device(pointer, 0)) die("a kernel was passed a host pointer");
}

void check_no_host_pointers(std::span<const std::byte> object) {
  const void* word = nullptr;
  for (; object.size() >= sizeof word; object = object.subspan(sizeof word)) {
    std::memcpy(static_cast<void*>(&word), object.data(), sizeof word);
    if (on_host_heap(word)) die("a kernel was passed a struct with a host or dangling pointer");
  }
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  *pointer = nullptr;
  if (bytes > kDeviceBytes - bytes_in_use) return fail(cudaErrorMemoryAllocation);
  if (bytes == 0) return cudaSuccess;

  const DeviceAccess access;  // Its end hides the new block along with the others.
  Memory memory = allocate_junk(bytes);
  std::byte* const base = memory.get();
  allocations()[base] = {std::move(memory), bytes};
  bytes_in_use += bytes;
  *pointer = base;
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  const auto freed = allocations().extract(static_cast<const std::byte*>(pointer));
  // CUDA returns an error here, but destructors ignore errors.
  if (freed.empty()) die("cudaFree was passed memory that is not allocated");
  bytes_in_use -= freed.mapped().bytes;
  return cudaSuccess;
}

/// A pool keeps nothing here, so that ASan still sees each block's bounds and lifetime.
struct CUmemPoolHandle_st {};

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  static CUmemPoolHandle_st only;
  *pool = &only;
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, std::size_t /*kept*/) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t /*stream*/) {
  return pool != nullptr ? cudaMalloc(pointer, bytes) : fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (kind == cudaMemcpyDefault) die("only copies that name their direction are emulated");
  if (bytes == 0) return cudaSuccess;
  check_range(to, bytes, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
  check_range(from, bytes, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
  const DeviceAccess access;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  if (bytes == 0) return cudaSuccess;
  check_range(to, bytes, /*device_expected=*/true);
  const DeviceAccess access;
  std::memset(to, value, bytes);
  return cudaSuccess;
}
