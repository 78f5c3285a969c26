#include <rollcast/error.hpp>

#include "world.hpp"

namespace rollcast::cli {

void World::join() {
  if (!launched_with_others()) return;
  throw InvalidArgument(
      "this build has no MPI; expected one made where Open MPI is installed, or ROLLCAST_MPI=0 for "
      "a job on each rank");
}

World::~World() = default;

}  // namespace rollcast::cli
