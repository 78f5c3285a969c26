#pragma once

#include <algorithm>
#include <atomic>
#include <barrier>
#include <future>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/detail/network.hpp>

namespace rollcast::test {

/// Threads in place of MPI's processes.
class ThreadNetwork final : public detail::Network {
 public:
  struct Shared {
    explicit Shared(unsigned size) : meeting(size), blocks(size), alarms(size) {}

    std::barrier<> meeting;
    std::vector<std::span<const Block>> blocks;
    std::vector<std::atomic<int>> alarms;
  };

  ThreadNetwork(Shared& shared, unsigned rank) : shared_(&shared), rank_(rank) {}

  [[nodiscard]] Seat seat() const override {
    const auto size = static_cast<unsigned>(shared_->blocks.size());
    return {rank_, size, rank_, size, size};
  }

  void all_gather(std::span<Block> blocks, std::span<const int> firsts,
                  std::span<const int> counts) override {
    shared_->blocks[rank_] = blocks.subspan(firsts[rank_], counts[rank_]);
    shared_->meeting.arrive_and_wait();
    for (unsigned rank = 0; rank < firsts.size(); ++rank) {
      if (rank != rank_) std::ranges::copy(shared_->blocks[rank], blocks.begin() + firsts[rank]);
    }
    shared_->meeting.arrive_and_wait();
  }

  void send_alarm(unsigned to) override { ++shared_->alarms[to]; }
  [[nodiscard]] bool has_alarm() override { return shared_->alarms[rank_] > 0; }
  void take_alarm(unsigned /*from*/) override { --shared_->alarms[rank_]; }

 private:
  Shared* shared_;
  unsigned rank_;
};

/// [rank], what `work(context)` returns on each of `size` ranks.
template <class Work>
auto on_ranks(unsigned size, const Work& work) {
  ThreadNetwork::Shared shared(size);
  const auto as_rank = [&](unsigned rank) {
    const Ranks ranks(std::make_unique<ThreadNetwork>(shared, rank));
    return work(Context({.backend = Backend::kCpu, .threads = 1, .ranks = ranks}));
  };
  using Result = decltype(as_rank(0));
  std::vector<std::future<Result>> futures(size);
  for (unsigned rank = 0; rank < size; ++rank)
    futures[rank] = std::async(std::launch::async, as_rank, rank);
  std::vector<Result> results;
  results.reserve(size);
  for (auto& future : futures) results.push_back(future.get());
  return results;
}

}  // namespace rollcast::test
