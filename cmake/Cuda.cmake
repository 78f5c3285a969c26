# Enables CUDA where nvcc exists, and sets ROLLCAST_HAS_CUDA.
include(${CMAKE_CURRENT_LIST_DIR}/EnableCuda.cmake)

set(ROLLCAST_HAS_CUDA OFF)
if(ROLLCAST_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for Turing, Ampere, Ada and Hopper; newer cards compile the PTX of 90.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  rollcast_enable_cuda()
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit 12 REQUIRED)
    find_package(CCCL REQUIRED CONFIG HINTS ${CUDAToolkit_LIBRARY_ROOT} ${CUDAToolkit_LIBRARY_DIR}/cmake)
    set(ROLLCAST_HAS_CUDA ON)
  endif()
endif()
message(STATUS "rollcast: CUDA back end ${ROLLCAST_HAS_CUDA}")
