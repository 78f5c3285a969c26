# A user's project, with only the CXX language, that runs DAgger on an installed or a fetched rollcast.
cmake_minimum_required(VERSION 4.4)
project(rollcast_consumer LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(rollcast GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG} EXCLUDE_FROM_ALL)
  FetchContent_MakeAvailable(rollcast)
else()
  find_package(rollcast 0.1 REQUIRED ${COMPONENTS} OPTIONAL_COMPONENTS mpi)
endif()

add_executable(commute ../../examples/commute.cpp)
target_link_libraries(commute PRIVATE rollcast::rollcast)

if(TARGET rollcast::mpi)
  add_executable(mpi_dagger ../../examples/mpi_dagger.cpp)
  target_link_libraries(mpi_dagger PRIVATE rollcast::mpi)
  target_compile_features(mpi_dagger PRIVATE cxx_std_23)
endif()
