#include <cstdlib>
#include <string_view>

#include <rollcast/error.hpp>

#include "world.hpp"

namespace rollcast::cli {

void World::join() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size == nullptr || std::string_view(size) == "1") return;
  throw InvalidArgument(
      "this build has no MPI, so each rank would do the whole job; expected one rank, or a build "
      "made where Open MPI is installed");
}

World::~World() = default;

}  // namespace rollcast::cli
