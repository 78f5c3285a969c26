add_executable(rollcast_cli
  arguments.cpp bandit.cpp commands.cpp imitate.cpp job.cpp learn.cpp main.cpp offline.cpp
  one_job.cpp report.cpp signals.cpp simulate.cpp)
set_target_properties(rollcast_cli PROPERTIES OUTPUT_NAME rollcast)
target_compile_definitions(rollcast_cli PRIVATE ROLLCAST_VERSION="${PROJECT_VERSION}")
# The work is in the library; optimising the front end further only lengthens the build.
target_compile_options(rollcast_cli PRIVATE -O1)
target_precompile_headers(rollcast_cli PRIVATE ${ROLLCAST_PRECOMPILED_HEADERS} <nlohmann/json.hpp>)
target_link_libraries(rollcast_cli PRIVATE
  rollcast_static rollcast_settings fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)

if(MPI_CXX_FOUND)
  target_sources(rollcast_cli PRIVATE world_with_mpi.cpp)
  target_link_libraries(rollcast_cli PRIVATE MPI::MPI_CXX)
  target_link_options(rollcast_cli PRIVATE LINKER:--as-needed)
else()
  target_sources(rollcast_cli PRIVATE world_without_mpi.cpp)
endif()
