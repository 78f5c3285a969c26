add_executable(rollcast_bench main.cpp runs.cpp summary.cpp sweep.cpp workloads.cpp)
target_link_libraries(rollcast_bench PRIVATE
  rollcast_static rollcast_settings fmt::fmt benchmark::benchmark CLI11::CLI11)
# The work is in the library; optimising the front end further only lengthens the build.
target_compile_options(rollcast_bench PRIVATE -O1)
if(ROLLCAST_HAS_CUDA)
  target_sources(rollcast_bench PRIVATE device_limits.cpp)
  target_compile_definitions(rollcast_bench PRIVATE ROLLCAST_HAS_CUDA)
  target_link_libraries(rollcast_bench PRIVATE CUDA::cudart_static)
endif()
