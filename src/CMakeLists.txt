# Everything but the CUDA engine, which the emulator's tests replace.
add_library(rollcast_host OBJECT)
target_include_directories(rollcast_host PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rollcast_host PUBLIC rollcast_settings fmt::fmt OpenMP::OpenMP_CXX)
# Not fmt: precompiled, its pragmas would break unoptimised builds.
target_precompile_headers(rollcast_host PRIVATE ${ROLLCAST_PRECOMPILED_HEADERS})

add_library(rollcast $<TARGET_OBJECTS:rollcast_host>)
add_library(rollcast::rollcast ALIAS rollcast)
# nvcc reads the headers too, so they keep to C++20.
target_compile_features(rollcast PUBLIC cxx_std_20)
target_include_directories(rollcast PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(rollcast PRIVATE
  $<BUILD_INTERFACE:rollcast_settings> fmt::fmt OpenMP::OpenMP_CXX)

# For code that includes <rollcast/extend.hpp>.
add_library(rollcast_extend INTERFACE)
add_library(rollcast::extend ALIAS rollcast_extend)
set_target_properties(rollcast_extend PROPERTIES EXPORT_NAME extend)
target_link_libraries(rollcast_extend INTERFACE rollcast)
target_compile_options(rollcast_extend INTERFACE ${ROLLCAST_SAME_BITS_OPTIONS})

add_subdirectory(backend)
add_subdirectory(cpu)
add_subdirectory(model)
add_subdirectory(solve)
add_subdirectory(simulate)
add_subdirectory(imitation)
add_subdirectory(bandit)
add_subdirectory(learn)
add_subdirectory(offline)
add_subdirectory(envs)
add_subdirectory(io)
add_subdirectory(cli)
