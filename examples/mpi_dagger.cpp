// DAgger over the ranks of a communicator: mpirun -n 3 mpi_dagger
#include <cstdio>
#include <exception>
#include <print>

#include <rollcast/mpi.hpp>
#include <rollcast/rollcast.hpp>

int main(int argc, char** argv) {
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  const rollcast::Ranks ranks = rollcast::mpi_ranks(MPI_COMM_WORLD);
  int status = 0;
  try {
    // An error on one rank, even in code of its own, is thrown on all.
    const rollcast::DaggerResult learned = ranks.together([&] {
      const rollcast::Context context({.ranks = ranks});
      const rollcast::Mdp lake = rollcast::frozenlake();
      return rollcast::dagger(context, lake, rollcast::Expert::optimal(context, lake),
                              {.rounds = 8, .envs = 10'000});
    });
    if (ranks.rank() == 0) {
      std::println("{} ranks: {:.3f} of {:.3f}", ranks.size(), learned.value, learned.expert_value);
    }
  } catch (const std::exception& error) {
    if (ranks.rank() == 0) std::println(stderr, "{}", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
