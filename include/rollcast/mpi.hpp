#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include <mpi.h>
#include <sched.h>

#include <rollcast/detail/network.hpp>
#include <rollcast/error.hpp>
#include <rollcast/ranks.hpp>

// This is compiled with your program and your MPI. Link rollcast::mpi.
namespace rollcast {
namespace detail {

class MpiNetwork final : public Network {
 public:
  explicit MpiNetwork(MPI_Comm given) {
    // A copy keeps our messages apart from the caller's.
    MPI_Comm_dup(given, &all_);
    MPI_Comm_set_errhandler(all_, MPI_ERRORS_ARE_FATAL);
    MPI_Type_contiguous(sizeof(Block), MPI_BYTE, &block_);
    MPI_Type_commit(&block_);

    MPI_Comm machine{};
    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    seat_ = {ask(MPI_Comm_rank, all_), ask(MPI_Comm_size, all_), ask(MPI_Comm_rank, machine),
             ask(MPI_Comm_size, machine), count_sharing_cores(machine)};
    MPI_Comm_free(&machine);
  }

  ~MpiNetwork() override {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized != 0) return;
    MPI_Type_free(&block_);
    MPI_Comm_free(&all_);
  }

  [[nodiscard]] Seat seat() const override { return seat_; }

  void all_gather(std::span<Block> blocks, std::span<const int> firsts,
                  std::span<const int> counts) override {
    MPI_Allgatherv(MPI_IN_PLACE, 0, block_, blocks.data(), counts.data(), firsts.data(), block_,
                   all_);
  }

  void send_alarm(unsigned to) override {
    MPI_Request request{};
    MPI_Isend(nullptr, 0, MPI_BYTE, static_cast<int>(to), 0, all_, &request);
    MPI_Request_free(&request);
  }

  [[nodiscard]] bool has_alarm() override {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, all_, &found, MPI_STATUS_IGNORE);
    return found != 0;
  }

  void take_alarm(unsigned from) override {
    MPI_Recv(nullptr, 0, MPI_BYTE, static_cast<int>(from), 0, all_, MPI_STATUS_IGNORE);
  }

 private:
  static unsigned ask(int (*question)(MPI_Comm, int*), MPI_Comm of) {
    int answer = 0;
    question(of, &answer);
    return static_cast<unsigned>(answer);
  }

  static unsigned count_sharing_cores(MPI_Comm machine) {
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(ask(MPI_Comm_size, machine));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
    const auto sharing = std::ranges::count_if(all, [&](cpu_set_t other) {
      CPU_AND(&other, &other, &own);
      return CPU_COUNT(&other) > 0;
    });
    return std::max(static_cast<unsigned>(sharing), 1U);
  }

  MPI_Comm all_{};
  MPI_Datatype block_{};
  Seat seat_;
};

}  // namespace detail

/// Collective. The ranks of `communicator`, for ContextOptions. MPI must have been started with
/// MPI_THREAD_FUNNELED or more, since rollcast has threads.
[[nodiscard]] inline Ranks mpi_ranks(MPI_Comm communicator) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) throw InvalidArgument("MPI has not started; expected MPI_Init_thread first");
  if (communicator == MPI_COMM_NULL)
    throw InvalidArgument("the communicator is MPI_COMM_NULL; expected one that has this rank");
  return Ranks(std::make_unique<detail::MpiNetwork>(communicator));
}

}  // namespace rollcast
