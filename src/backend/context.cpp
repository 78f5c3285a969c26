#include <algorithm>
#include <atomic>
#include <utility>

#include <fmt/format.h>
#include <omp.h>

#include <rollcast/context.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/error.hpp>

#include "cpu/host_engine.hpp"
#include "cpu/host_memory.hpp"

namespace rollcast {
namespace {

constexpr unsigned kMaxThreads = 1024;

// Orders of magnitude, which are all that the choice of `auto` needs.
constexpr double kStepsPerThreadSecond = 5e8;
constexpr double kStepsPerCudaThreadSecond = 1e7;
constexpr double kSecondsToStartCuda = 0.3;
constexpr double kSecondsToUseCuda = 0.002;

std::atomic<bool> cuda_started = false;

/// Starts the CUDA driver, unless the answer is plain without it.
int device_of(const ContextOptions& options) {
  if (options.device) return *options.device;
  const unsigned place = options.ranks.local_rank();
  return place == 0 ? 0 : detail::take_cuda_device(place);
}

unsigned usual_threads(const Ranks& ranks) {
  const auto most = static_cast<unsigned>(omp_get_max_threads());
  if (ranks.sharing_cores() == 1) return most;
  return std::clamp(static_cast<unsigned>(omp_get_num_procs()) / ranks.sharing_cores(), 1U, most);
}

std::shared_ptr<detail::Engine> make_engine(const ContextOptions& options) {
  if (options.backend == Backend::kReference) return cpu::make_reference_engine();
  if (options.backend != Backend::kCuda) {
    return cpu::make_engine(options.threads, options.instruction_set);
  }
  const int device = device_of(options);
  if (const std::string obstacle = cuda_obstacle(device); !obstacle.empty()) {
    throw InvalidArgument("the cuda back end is not available: " + obstacle);
  }
  auto engine = detail::make_cuda_engine({device, options.stream, options.block_size});
  cuda_started = true;
  return engine;
}

}  // namespace

Backend backend_named(std::string_view name) {
  for (const Backend backend :
       {Backend::kAuto, Backend::kCuda, Backend::kCpu, Backend::kReference}) {
    if (name == to_string(backend)) return backend;
  }
  throw InvalidArgument(
      fmt::format("the back end is '{}'; expected auto, cuda, cpu or reference", name));
}

std::string_view to_string(Backend backend) {
  switch (backend) {
    case Backend::kReference:
      return "reference";
    case Backend::kCpu:
      return "cpu";
    case Backend::kCuda:
      return "cuda";
    case Backend::kAuto:
      break;
  }
  return "auto";
}

std::string cuda_obstacle(int device) { return detail::cuda_obstacle(device); }

std::vector<std::string> instruction_sets() { return cpu::supported_instruction_sets(); }

Context::Context(ContextOptions options) : options_(std::move(options)) {
  if (options_.threads > kMaxThreads) {
    throw InvalidArgument(fmt::format("the number of threads is {}; expected at most {}",
                                      options_.threads, kMaxThreads));
  }
  if (options_.backend == Backend::kReference) options_.threads = 1;
  if (options_.threads == 0) options_.threads = usual_threads(options_.ranks);
  engine_ = make_engine(options_);
  if (engine_->device()) options_.device = engine_->device();
}

Context Context::reference() { return Context({.backend = Backend::kReference}); }

Context Context::cpu(unsigned threads) {
  return Context({.backend = Backend::kCpu, .threads = threads});
}

Context Context::cuda(int device, void* stream) {
  return Context({.backend = Backend::kCuda, .device = device, .stream = stream});
}

std::string Context::description() const { return engine_->description(); }

Context Context::for_work(double steps, double envs) const {
  if (backend() != Backend::kAuto) return *this;
  const double cpu_seconds = steps * envs / (kStepsPerThreadSecond * threads());
  const double cuda_seconds =
      (cuda_started ? kSecondsToUseCuda : kSecondsToStartCuda) + steps / kStepsPerCudaThreadSecond;
  ContextOptions chosen = options_;
  const bool cuda = cuda_seconds < cpu_seconds && cuda_obstacle(device_of(options_)).empty();
  chosen.backend = cuda ? Backend::kCuda : Backend::kCpu;
  return Context(std::move(chosen));
}

void Context::require_memory(double bytes, std::string_view what) const {
  // While the ranks work together, those of a machine share its memory.
  const unsigned sharers = ranks().listening() && !engine_->device() ? ranks().local_size() : 1;
  const auto size =
      static_cast<double>(sharers > 1 ? cpu::host_memory_size(sharers) : engine_->memory_size());
  if (bytes <= size) return;
  throw InvalidArgument(fmt::format("{} would take {:.2f} GB, and the {} {:.2f} GB{}", what,
                                    bytes / 1e9, engine_->device() ? "GPU has" : "machine allows",
                                    size / 1e9, sharers > 1 ? " for each of its ranks" : ""));
}

void Context::synchronize() const { engine_->synchronize(); }

Context Context::without_progress() const {
  Context quiet = *this;
  quiet.options_.progress = nullptr;
  return quiet;
}

Context Context::alone() const {
  Context own = *this;
  own.options_.ranks = ranks().alone();
  return own;
}

void Context::report(double fraction) const {
  if (!options_.progress && !ranks().listening()) return;
  synchronize();
  ranks().listen();
  if (options_.progress) options_.progress(fraction);
}

}  // namespace rollcast
