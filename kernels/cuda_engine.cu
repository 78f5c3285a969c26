#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/own_loop.hpp>
#include <rollcast/error.hpp>

#include "launches.cuh"
#include "memory_pool.cuh"

namespace rollcast::cuda {
namespace {

/// They take a millisecond to fetch, and `auto` makes an engine for each call.
const cudaDeviceProp& properties_of(int device) {
  static std::mutex guard;
  static std::map<int, cudaDeviceProp> known;
  const std::scoped_lock lock(guard);
  if (!known.contains(device)) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "describe the device");
    known[device] = properties;
  }
  return known[device];
}

__global__ void probe_kernel() {}

/// Fails if the device is taken, or this build has no code that it can run.
cudaError_t find_kernels(int device) {
  int previous = 0;
  cudaGetDevice(&previous);
  cudaError_t status = cudaSetDevice(device);
  if (status == cudaSuccess) {
    status = cudaFuncSetAttribute(probe_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 0);
  }
  if (previous != device) cudaSetDevice(previous);
  return status;
}

class CudaEngine final : public detail::Engine {
 public:
  CudaEngine(const detail::CudaSettings& settings, const cudaDeviceProp& properties)
      : device_{.number = settings.device,
                .stream = static_cast<cudaStream_t>(settings.stream),
                .multiprocessors = static_cast<unsigned>(properties.multiProcessorCount),
                .memory_bytes = properties.totalGlobalMem,
                .shared_bytes = properties.sharedMemPerBlockOptin,
                .block_size = settings.block_size} {}

  [[nodiscard]] std::string description() const override {
    return properties_of(device_.number).name;
  }
  [[nodiscard]] std::optional<int> device() const override { return device_.number; }
  [[nodiscard]] void* stream() const override { return device_.stream; }
  [[nodiscard]] std::size_t memory_size() const override { return device_.memory_bytes; }

  [[nodiscard]] void* allocate(std::size_t bytes) override {
    const CurrentDevice current(device_.number);
    return cuda::allocate(device_, bytes);
  }

  void release(void* memory) noexcept override { cuda::release(device_, memory); }

  void zero(void* memory, std::size_t bytes) override {
    const CurrentDevice current(device_.number);
    check(cudaMemsetAsync(memory, 0, bytes, device_.stream), "clear memory");
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    enqueue_copy(to, from, bytes, cudaMemcpyHostToDevice);
    synchronize();
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    enqueue_copy(to, from, bytes, cudaMemcpyDeviceToHost);
    synchronize();
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    enqueue_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
  }

  void precede(void* stream) override {
    const CurrentDevice current(device_.number);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "make an event");
    cudaError_t status = cudaEventRecord(event, device_.stream);
    if (status == cudaSuccess)
      status = cudaStreamWaitEvent(static_cast<cudaStream_t>(stream), event, 0);
    cudaEventDestroy(event);  // The driver keeps it until it has happened.
    check(status, "order two streams");
  }

  void synchronize() override {
    const CurrentDevice current(device_.number);
    check(cudaStreamSynchronize(device_.stream), "finish its work");
  }

  /// Short enough for the watchdog of a GPU that drives a display.
  [[nodiscard]] std::uint64_t work_per_launch() const override {
    return std::uint64_t{device_.multiprocessors} << 24;
  }

  void advance(const detail::RolloutLaunch& launch) override {
    const CurrentDevice current(device_.number);
    cuda::advance(device_, launch);
  }

  void advance(const detail::RolloutLaunch& launch, const detail::OwnLoop& loop) override {
    link_mountaincar();
    loop.enqueue(*this, launch);
  }

  detail::Refusals run(const detail::StepLaunch& launch) override {
    cuda::run(*this, launch);
    return detail::Refusals::kUnknown;
  }

  detail::Refusals run(const detail::QueryLaunch& launch) override {
    cuda::run(*this, launch);
    return detail::Refusals::kUnknown;
  }

  void run(const detail::BanditLaunch& launch) override {
    const CurrentDevice current(device_.number);
    cuda::run(device_, launch);
  }

  void run(const detail::LearningLaunch& launch) override { cuda::run(*this, launch); }

  [[nodiscard]] core::Totals summarize(const core::BatchView& batch) override {
    return cuda::summarize(device_, batch);
  }

  [[nodiscard]] std::uint64_t sizes_to_offsets(std::uint32_t* sizes, std::size_t count) override {
    return cuda::sizes_to_offsets(device_, sizes, count);
  }

  [[nodiscard]] std::uint32_t largest(const std::uint32_t* words, std::size_t count) override {
    return cuda::largest(device_, words, count);
  }

  std::size_t find_tallies(const std::uint64_t* counts, std::size_t size,
                           detail::Tally* tallies) override {
    return cuda::find_tallies(device_, counts, size, tallies);
  }

  [[nodiscard]] std::size_t keep_distinct(std::uint32_t* words, std::size_t count) override {
    return cuda::keep_distinct(device_, words, count);
  }

  [[nodiscard]] const Device& launch_settings() const { return device_; }

 private:
  void enqueue_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) const {
    const CurrentDevice current(device_.number);
    check(cudaMemcpyAsync(to, from, bytes, direction, device_.stream), "copy memory");
  }

  Device device_;
};

}  // namespace

const Device& device_of(detail::Engine& engine) {
  return dynamic_cast<CudaEngine&>(engine).launch_settings();
}

}  // namespace rollcast::cuda

namespace rollcast::detail {

int take_cuda_device(unsigned local_rank) {
  int count = 0;
  const bool found = cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
  const int device = found ? static_cast<int>(local_rank) % count : 0;
  if (found) cudaSetDevice(device);
  cudaGetLastError();  // cuda_obstacle says what is wrong.
  return device;
}

std::string cuda_obstacle(int wanted) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) {
    if (count == 0) return "there is no CUDA device";
    const int device = std::clamp(wanted, 0, count - 1);  // make_cuda_engine refuses a bad number.
    status = cuda::find_kernels(device);
    if (status == cudaSuccess) {
      return cuda::properties_of(device).memoryPoolsSupported != 0 ? ""
                                                                   : "the GPU has no memory pools";
    }
  }
  cudaGetLastError();
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    return "this build has no code for the GPU; set CMAKE_CUDA_ARCHITECTURES to include it";
  }
  if (status == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver is missing, or older than the CUDA Toolkit of this build";
  }
  return cudaGetErrorString(status);
}

std::shared_ptr<Engine> make_cuda_engine(const CudaSettings& settings) {
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "count devices");
  if (settings.device < 0 || settings.device >= count) {
    throw InvalidArgument("the CUDA device is " + std::to_string(settings.device) +
                          "; expected 0 to " + std::to_string(count - 1));
  }
  if (settings.block_size % cuda::kWarp != 0 || settings.block_size > cuda::kMaxBlock) {
    throw InvalidArgument("the block size is " + std::to_string(settings.block_size) +
                          "; expected a multiple of 32, up to 1024");
  }
  return std::make_shared<cuda::CudaEngine>(settings, cuda::properties_of(settings.device));
}

}  // namespace rollcast::detail
