# Everything but the CUDA engine, which the emulator's tests replace.
add_library(rollcast_host OBJECT)
target_include_directories(rollcast_host PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rollcast_host
  PUBLIC rollcast_settings ${ROLLCAST_LIBRARIES} OpenMP::OpenMP_CXX
  PRIVATE Eigen3::Eigen taocpp::pegtl)
# Precompiled, fmt's pragmas would break unoptimised builds.
target_precompile_headers(rollcast_host PRIVATE
  ${ROLLCAST_PRECOMPILED_HEADERS} "$<$<CONFIG:Release>:<fmt/format.h$<ANGLE-R>>")

add_library(rollcast_static STATIC $<TARGET_OBJECTS:rollcast_host>)
target_link_libraries(rollcast_static PRIVATE
  $<BUILD_LOCAL_INTERFACE:rollcast_settings> OpenMP::OpenMP_CXX)
foreach(library ${ROLLCAST_LIBRARIES})
  if(library IN_LIST ROLLCAST_FETCHED)
    # Users of the installed archive have no other copy.
    target_sources(rollcast_static PRIVATE $<TARGET_OBJECTS:${library}>)
    set(library $<BUILD_LOCAL_INTERFACE:${library}>)
  endif()
  target_link_libraries(rollcast_static PRIVATE ${library})
endforeach()

add_library(rollcast_shared SHARED $<TARGET_PROPERTY:rollcast_static,SOURCES>)
target_link_libraries(rollcast_shared PRIVATE
  $<BUILD_LOCAL_INTERFACE:$<TARGET_PROPERTY:rollcast_static,LINK_LIBRARIES>>)
# A user's kernels have their own CUDA runtime, which must not meet ours.
target_link_options(rollcast_shared PRIVATE LINKER:--exclude-libs,libcudart_static.a)
set_target_properties(rollcast_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

foreach(library rollcast_static rollcast_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME rollcast EXPORT_NAME rollcast)
  # nvcc reads the headers too, so they keep to C++20.
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
endforeach()

# What users link. rollcast-config.cmake.in makes the same three of an installed package.
if(BUILD_SHARED_LIBS)
  add_library(rollcast::rollcast ALIAS rollcast_shared)
else()
  add_library(rollcast::rollcast ALIAS rollcast_static)
endif()
add_library(rollcast::extend INTERFACE IMPORTED GLOBAL)
target_link_libraries(rollcast::extend INTERFACE rollcast::rollcast)
target_compile_options(rollcast::extend INTERFACE ${ROLLCAST_SAME_BITS_OPTIONS})
if(MPI_CXX_FOUND)
  add_library(rollcast::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(rollcast::mpi INTERFACE rollcast::rollcast MPI::MPI_CXX)
endif()

# Each may use those before it.
set(layers cpu backend model files naming solve simulate imitation bandit learn offline io envs)
set_target_properties(rollcast_host PROPERTIES LAYERS "${layers}")
foreach(folder ${layers})
  add_subdirectory(${folder})
endforeach()
if(ROLLCAST_CLI)
  add_subdirectory(cli)
endif()
