// The one emulated device: its limits, its streams and the launches that it accepts.
#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include <cuda_runtime.h>

#include "emulator/faults.hpp"
#include "errors.hpp"
#include "grid.hpp"
#include "memory.hpp"

using emulator::fail;

/// Work finishes before the call that queues it returns, so a stream has nothing to remember.
struct CUstream_st {};
struct CUevent_st {};

namespace {

// An H100's limits, but few multiprocessors, which keeps grids small.
constexpr int kMultiprocessors = 2;
constexpr unsigned kMaxBlockSize = 1024;
constexpr unsigned kMaxGridSize = std::numeric_limits<int>::max();
constexpr int kDefaultSharedBytes = 48 * 1024;
constexpr int kMaxSharedBytes = 227 * 1024;

constexpr int kNever = std::numeric_limits<int>::max();
int launch_count = 0;
int sound_launches = kNever;

cudaError_t check_sound() {
  return launch_count > sound_launches ? fail(cudaErrorIllegalAddress) : cudaSuccess;
}

int& shared_bytes_allowed(const void* kernel) {
  static std::map<const void*, int> allowed;
  return allowed.try_emplace(kernel, kDefaultSharedBytes).first->second;
}

cudaError_t check_device(int device) {
  return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice);
}

bool is_line(dim3 shape) { return shape.y == 1 && shape.z == 1; }

}  // namespace

int emulator::launches() { return launch_count; }
emulator::Fault::Fault(int sound) { sound_launches = launch_count + sound; }
emulator::Fault::~Fault() { sound_launches = kNever; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return check_device(device); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {"CUDA emulator"};
  properties->multiProcessorCount = kMultiprocessors;
  properties->sharedMemPerBlockOptin = kMaxSharedBytes;
  properties->memoryPoolsSupported = 1;
  properties->totalGlobalMem = emulator::kDeviceBytes;
  return check_device(device);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new CUstream_st;  // So that ASan reports one that leaks or is destroyed twice.
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr) return fail(cudaErrorInvalidValue);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return check_sound(); }

cudaError_t cudaDeviceSynchronize() { return check_sound(); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t /*event*/, cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t /*event*/,
                                unsigned /*flags*/) {
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) {
    emulator::die("this kernel attribute is not emulated");
  }
  if (value < 0 || value > kMaxSharedBytes) return fail(cudaErrorInvalidValue);
  shared_bytes_allowed(kernel) = value;
  return cudaSuccess;
}

cudaError_t emulator::launch(const cudaLaunchConfig_t& config, const void* kernel,
                             const std::function<void()>& thread_body) {
  if (!is_line(config.gridDim) || !is_line(config.blockDim)) die("only 1-D launches are emulated");
  if (config.gridDim.x == 0 || config.gridDim.x > kMaxGridSize || config.blockDim.x == 0 ||
      config.blockDim.x > kMaxBlockSize) {
    return fail(cudaErrorInvalidConfiguration);
  }
  if (std::cmp_greater(config.dynamicSmemBytes, shared_bytes_allowed(kernel))) {
    return fail(cudaErrorInvalidValue);
  }
  if (const cudaError_t status = check_sound(); status != cudaSuccess) return status;
  ++launch_count;
  const DeviceAccess access;
  run_grid(config, thread_body);
  return cudaSuccess;
}
