#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace rollcast {

namespace detail {
class Network;
}

/// One rank's part of a batch: some of its instances, or some replicas of every instance.
struct Portion {
  std::uint64_t first_instance = 0;  ///< Counted from the batch's first, as is `first_replica`.
  std::uint64_t instances = 1;
  std::uint64_t first_replica = 0;
  std::uint64_t replicas = 1;
  std::uint64_t envs_before = 0;  ///< In the portions of lower ranks.
  /// The others have taken everything. This repeats a part of theirs, and counts for nothing.
  bool spare = false;
  unsigned rank = 0;
  unsigned ranks = 1;

  [[nodiscard]] std::uint64_t envs() const { return instances * replicas; }
};

/// The processes that share a job, as one of them sees them. <rollcast/mpi.hpp> makes them from a
/// communicator; by default there is this process alone. Every rank must make the same collective
/// calls in the same order, from one thread.
class Ranks {
 public:
  Ranks() = default;
  explicit Ranks(std::unique_ptr<detail::Network> network);

  [[nodiscard]] unsigned rank() const;
  [[nodiscard]] unsigned size() const;
  /// Its number among the ranks on its machine.
  [[nodiscard]] unsigned local_rank() const;
  [[nodiscard]] unsigned local_size() const;
  /// The ranks that may run on its cores, itself included.
  [[nodiscard]] unsigned sharing_cores() const;

  /// This rank with a size of 1, for work of its own. That still stops if another rank fails.
  [[nodiscard]] Ranks alone() const;

  /// Of `replicas` of each instance, cut along whichever axis gives the more even portions.
  [[nodiscard]] Portion portion(std::uint64_t instances, std::uint64_t replicas) const;

  /// This rank's own file: `log.csv` becomes `log.1-of-3.csv`, unless there is one rank.
  /// @throws InvalidArgument for a folder, a pipe or a device.
  [[nodiscard]] std::filesystem::path own_file(const std::filesystem::path& path) const;

  /// Collective. Returns what `work` does. If it throws on any rank, the others stop at their next
  /// launch or collective call, and all throw: rollcast's errors as their own type, and any other
  /// as an Error where it did not arise. `work` must let those pass as they are.
  template <class Work>
  auto together(const Work& work) const {
    if (size() == 1) return work();
    if constexpr (std::is_void_v<decltype(work())>) {
      run_together(std::cref(work));
    } else {
      std::optional<decltype(work())> result;
      run_together([&] { result.emplace(work()); });
      return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): or it threw.
    }
  }

  /// Collective. [rank], the list that each gave.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] std::vector<std::vector<T>> gather(const std::vector<T>& own) const {
    std::vector<std::vector<T>> lists;
    exchange(std::as_bytes(std::span(own)), [&](std::span<const std::byte> bytes) {
      std::vector<T>& list = lists.emplace_back(bytes.size() / sizeof(T));
      if (!list.empty()) std::memcpy(static_cast<void*>(list.data()), bytes.data(), bytes.size());
    });
    return lists;
  }

  /// Collective. [rank], the value that each gave.
  template <class T>
  [[nodiscard]] std::vector<T> gather_one(const T& own) const {
    std::vector<T> values;
    for (const std::vector<T>& list : gather(std::vector{own})) values.push_back(list.front());
    return values;
  }

  /// Whether this thread is within `together`, where another rank's failure concerns it.
  [[nodiscard]] bool listening() const;
  /// If so, throws the error of a rank that has failed. It does not wait.
  void listen() const;

 private:
  class Link;
  using Receive = std::function<void(std::span<const std::byte>)>;

  void run_together(const std::function<void()>& work) const;
  void exchange(std::span<const std::byte> own, const Receive& receive) const;

  std::shared_ptr<Link> link_;
  bool alone_ = true;
};

}  // namespace rollcast
