target_sources(rollcast_host PRIVATE allocation.cpp context.cpp)
if(NOT ROLLCAST_HAS_CUDA)
  target_sources(rollcast PRIVATE without_cuda.cpp)
endif()
