#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/ranks.hpp>

namespace rollcast {

namespace detail {
class Engine;
}

/// Every back end gives the same bits; they differ only in speed.
enum class Backend : std::uint8_t {
  kAuto,       ///< For each call, whichever of `cpu` and `cuda` should finish sooner.
  kReference,  ///< One thread, and one environment at a time.
  kCpu,        ///< SIMD and threads.
  kCuda,
};

/// "auto", "reference", "cpu" or "cuda".
[[nodiscard]] std::string_view to_string(Backend backend);
/// @throws InvalidArgument for any other name.
[[nodiscard]] Backend backend_named(std::string_view name);

/// Why `cuda` cannot be used here; empty if it can. Starts the CUDA driver.
[[nodiscard]] std::string cuda_obstacle(int device = 0);

/// The instruction sets that `cpu` can use on this machine, fastest first.
[[nodiscard]] std::vector<std::string> instruction_sets();

struct ContextOptions {
  Backend backend = Backend::kAuto;
  unsigned threads = 0;         ///< Host threads; 0 takes every core, or a rank's share of them.
  std::string instruction_set;  ///< One of instruction_sets(); empty takes the fastest.
  std::optional<int> device;    ///< By default 0, or the GPUs of a machine go to its ranks in turn.
  void* stream = nullptr;  ///< A cudaStream_t that outlives all use of the context and its buffers.
  unsigned block_size = 0;  ///< CUDA threads a block; 0 chooses by the size of the batch.
  /// Called between the launches of a long call with the fraction done. It may throw to stop it.
  std::function<void(double)> progress;
  /// With several, `rollout`, `estimate`, `clone`, `dagger`, `play` and `learn` are collective:
  /// they share out their environments, and give every rank the whole result.
  Ranks ranks;
};

/// Says where work runs. Copies are cheap and share the back end. Separate contexts work from
/// separate threads, and may share models and policies.
class Context {
 public:
  /// @throws InvalidArgument, naming the cause, if what is asked for is not there.
  explicit Context(ContextOptions options = {});

  [[nodiscard]] static Context reference();
  [[nodiscard]] static Context cpu(unsigned threads = 0);
  [[nodiscard]] static Context cuda(int device = 0, void* stream = nullptr);

  [[nodiscard]] Backend backend() const { return options_.backend; }
  /// The host threads that a call may use.
  [[nodiscard]] unsigned threads() const { return options_.threads; }
  [[nodiscard]] int device() const { return options_.device.value_or(0); }
  [[nodiscard]] void* stream() const { return options_.stream; }
  [[nodiscard]] const Ranks& ranks() const { return options_.ranks; }
  /// Such as "avx2, 8 threads", or the name of the GPU.
  [[nodiscard]] std::string description() const;

  /// This context or, for `auto`, the one that should take `envs` environments `steps` steps
  /// sooner. CUDA is not started for work that the CPU would finish in the meantime.
  [[nodiscard]] Context for_work(double steps, double envs) const;

  /// Refuses `what` before any of it is allocated, if it needs more `bytes` than the back end has.
  void require_memory(double bytes, std::string_view what) const;

  /// Waits for all that was launched.
  void synchronize() const;

  /// Passes `fraction` to the progress callback, if there is one, once the work so far is done.
  /// Throws if another rank has failed.
  void report(double fraction) const;

  /// For a part of a call that reports its own progress.
  [[nodiscard]] Context without_progress() const;
  /// For work of this rank's own.
  [[nodiscard]] Context alone() const;

  [[nodiscard]] const std::shared_ptr<detail::Engine>& engine() const { return engine_; }

 private:
  ContextOptions options_;
  std::shared_ptr<detail::Engine> engine_;
};

}  // namespace rollcast
