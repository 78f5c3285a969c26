#include <rollcast/mpi.hpp>

#include "world.hpp"

namespace rollcast::cli {

void World::join() {
  if (!launched_with_others()) return;
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  ranks_ = mpi_ranks(MPI_COMM_WORLD);
}

World::~World() {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) return;
  // A launcher ends every rank once one fails, so none leaves before rank 0 has said why.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

}  // namespace rollcast::cli
