cmake_minimum_required(VERSION 3.22)
project(rollcast VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Tabular MDPs, simulated and solved in parallel on CPUs and GPUs")

option(ROLLCAST_CUDA "Build the CUDA back end if nvcc is found" ON)
option(ROLLCAST_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ROLLCAST_BENCH "Build rollcast_bench" ${PROJECT_IS_TOP_LEVEL})
option(ROLLCAST_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(cmake/Cuda.cmake)
include(cmake/Settings.cmake)

add_subdirectory(src)
if(ROLLCAST_HAS_CUDA)
  add_subdirectory(kernels)
endif()
if(ROLLCAST_BENCH)
  add_subdirectory(bench)
endif()
if(ROLLCAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
