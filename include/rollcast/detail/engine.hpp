#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/detail/rollout_launch.hpp>

namespace rollcast::detail {

struct BanditLaunch;
struct LearningLaunch;
class OwnLoop;
struct QueryLaunch;
struct StepLaunch;

/// Whether a launch met an action that it could not take. A GPU cannot say until it is waited for.
enum class Refusals : std::uint8_t { kNone, kSome, kUnknown };

/// A counter that is not 0.
struct Tally {
  std::uint64_t index;
  std::uint64_t count;
};

inline constexpr std::uint32_t kNoWord = ~0U;

/// What a back end provides: its memory, and a way to run each kind of launch.
/// Calls may return before their work is done, but take effect in order.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// The hardware, for people to read.
  [[nodiscard]] virtual std::string description() const = 0;
  /// The GPU that holds its memory; none for the host.
  [[nodiscard]] virtual std::optional<int> device() const = 0;
  /// The cudaStream_t that orders its work; null for the host.
  [[nodiscard]] virtual void* stream() const = 0;

  [[nodiscard]] virtual std::size_t memory_size() const = 0;
  /// Uninitialised, and aligned to 64 bytes.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  /// The host memory is free for other uses as soon as either of these returns.
  virtual void upload(void* to, const void* from_host, std::size_t bytes) = 0;
  virtual void download(void* to_host, const void* from, std::size_t bytes) = 0;
  /// Within its own memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void synchronize() = 0;
  /// Makes another cudaStream_t wait for the work so far.
  virtual void precede(void* stream) = 0;

  /// Environments x steps that take long enough to hide a launch, yet well under a second.
  [[nodiscard]] virtual std::uint64_t work_per_launch() const = 0;
  virtual void advance(const RolloutLaunch& launch) = 0;
  virtual void advance(const RolloutLaunch& launch, const OwnLoop& loop) = 0;
  virtual Refusals run(const StepLaunch& launch) = 0;
  virtual Refusals run(const QueryLaunch& launch) = 0;
  virtual void run(const BanditLaunch& launch) = 0;
  virtual void run(const LearningLaunch& launch) = 0;
  /// Waits for the result.
  [[nodiscard]] virtual core::Totals summarize(const core::BatchView& batch) = 0;
  /// Replaces each of `count` sizes by the sum of those before it. Waits, and returns the sum of
  /// all, which the offsets are only right for if it fits 32 bits.
  [[nodiscard]] virtual std::uint64_t sizes_to_offsets(std::uint32_t* sizes, std::size_t count) = 0;
  /// Waits for the result; 0 if there are no words.
  [[nodiscard]] virtual std::uint32_t largest(const std::uint32_t* words, std::size_t count) = 0;
  /// Writes those of `size` counters that are not 0 to `tallies`, in order, unless that is null.
  /// Waits, and returns how many there are.
  virtual std::size_t find_tallies(const std::uint64_t* counts, std::size_t size,
                                   Tally* tallies) = 0;
  /// Sorts the distinct words other than kNoWord to the front. Waits, and returns their number.
  [[nodiscard]] virtual std::size_t keep_distinct(std::uint32_t* words, std::size_t count) = 0;
};

struct CudaSettings {
  int device = 0;
  void* stream = nullptr;
  unsigned block_size = 0;
};

/// The GPUs of a machine go to its ranks in turn. This one becomes the thread's current device, so
/// that no other is started. A build without nvcc defines these three as well.
[[nodiscard]] int take_cuda_device(unsigned local_rank);
/// Why this GPU cannot be used; empty if it can.
[[nodiscard]] std::string cuda_obstacle(int wanted);
[[nodiscard]] std::shared_ptr<Engine> make_cuda_engine(const CudaSettings& settings);

/// Enqueues `work(i)` for each i below `count`, a thread each. Defined in for_each.cuh.
template <class Work>
void cuda_for_each(Engine& engine, std::uint32_t count, const Work& work);

}  // namespace rollcast::detail
