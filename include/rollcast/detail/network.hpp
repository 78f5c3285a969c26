#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace rollcast::detail {

/// All that Ranks needs of MPI, so that the library itself links none.
class Network {
 public:
  /// What is counted, since MPI counts in an int.
  using Block = std::array<std::byte, 1024>;

  struct Seat {
    unsigned rank = 0;
    unsigned size = 1;
    unsigned local_rank = 0;
    unsigned local_size = 1;
    unsigned sharing_cores = 1;
  };

  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  [[nodiscard]] virtual Seat seat() const = 0;

  /// Collective. Each rank has written its `counts[rank]` blocks from `firsts[rank]` on, and
  /// receives the others'.
  virtual void all_gather(std::span<Block> blocks, std::span<const int> firsts,
                          std::span<const int> counts) = 0;

  /// An alarm reaches a rank that is busy. Neither of the first two waits.
  virtual void send_alarm(unsigned to) = 0;
  [[nodiscard]] virtual bool has_alarm() = 0;
  virtual void take_alarm(unsigned from) = 0;
};

}  // namespace rollcast::detail
