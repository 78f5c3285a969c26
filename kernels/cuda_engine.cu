#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>

#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/own_loop.hpp>
#include <rollcast/error.hpp>

#include "launches.cuh"

namespace rollcast::cuda {
namespace {

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "describe the device");
  return value;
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
  explicit CudaEngine(const detail::CudaSettings& settings)
      : device_{.number = settings.device,
                .stream = static_cast<cudaStream_t>(settings.stream),
                .multiprocessors = static_cast<unsigned>(
                    attribute(cudaDevAttrMultiProcessorCount, settings.device)),
                .shared_bytes = static_cast<std::size_t>(
                    attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, settings.device)),
                .block_size = settings.block_size} {
    check(cudaGetDeviceProperties(&properties_, device_.number), "describe the device");
  }

  [[nodiscard]] std::string description() const override { return properties_.name; }
  [[nodiscard]] std::optional<int> device() const override { return device_.number; }
  [[nodiscard]] void* stream() const override { return device_.stream; }
  [[nodiscard]] std::size_t memory_size() const override { return properties_.totalGlobalMem; }

  [[nodiscard]] void* allocate(std::size_t bytes) override {
    const CurrentDevice current(device_.number);
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), ("allocate " + std::to_string(bytes) + " bytes").c_str());
    return memory;
  }

  void release(void* memory) noexcept override { cudaFree(memory); }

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
    const CurrentDevice current(device_.number);
    return cuda::summarize(device_, scratch_, batch);
  }

  [[nodiscard]] std::uint64_t sizes_to_offsets(std::uint32_t* sizes, std::size_t count) override {
    const CurrentDevice current(device_.number);
    return cuda::sizes_to_offsets(device_, scratch_, sizes, count);
  }

  [[nodiscard]] std::uint32_t largest(const std::uint32_t* words, std::size_t count) override {
    const CurrentDevice current(device_.number);
    return cuda::largest(device_, scratch_, words, count);
  }

  std::size_t find_tallies(const std::uint64_t* counts, std::size_t size,
                           detail::Tally* tallies) override {
    const CurrentDevice current(device_.number);
    return cuda::find_tallies(device_, scratch_, counts, size, tallies);
  }

  [[nodiscard]] std::size_t keep_distinct(std::uint32_t* words, std::size_t count) override {
    const CurrentDevice current(device_.number);
    return cuda::keep_distinct(device_, scratch_, words, count);
  }

  [[nodiscard]] const Device& launch_settings() const { return device_; }

 private:
  void enqueue_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) const {
    const CurrentDevice current(device_.number);
    check(cudaMemcpyAsync(to, from, bytes, direction, device_.stream), "copy memory");
  }

  Device device_;
  cudaDeviceProp properties_{};
  Scratch scratch_;
};

}  // namespace

const Device& device_of(detail::Engine& engine) {
  return dynamic_cast<CudaEngine&>(engine).launch_settings();
}

}  // namespace rollcast::cuda

namespace rollcast::detail {

std::string cuda_obstacle(int wanted) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) {
    if (count == 0) return "there is no CUDA device";
    const int device = std::clamp(wanted, 0, count - 1);  // make_cuda_engine refuses a bad number.
    status = cuda::find_kernels(device);
    if (status == cudaSuccess) return "";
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
  return std::make_shared<cuda::CudaEngine>(settings);
}

}  // namespace rollcast::detail
