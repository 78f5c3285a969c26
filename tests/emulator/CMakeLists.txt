if(NOT ROLLCAST_HAS_CUDA)
  add_test(NAME emulator.needs_the_cuda_toolkit
           COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs the CUDA Toolkit's headers")
  set_tests_properties(emulator.needs_the_cuda_toolkit PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

find_path(ROLLCAST_THRUST_INCLUDE_DIR thrust/version.h REQUIRED
          HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)

# Never sanitised: TSan would take the scheduler's own bookkeeping for races between its fibers.
add_library(rollcast_emulator OBJECT
  src/device.cpp src/errors.cpp src/fiber.cpp src/grid.cpp src/memory.cpp src/sanitizers.cpp)
target_compile_options(rollcast_emulator PRIVATE -O2)
target_compile_definitions(rollcast_emulator INTERFACE
  THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
target_include_directories(rollcast_emulator PUBLIC include)
target_include_directories(rollcast_emulator SYSTEM PUBLIC
  ${ROLLCAST_THRUST_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(rollcast_emulator PUBLIC rollcast_settings)

function(add_emulated_executable name sanitizers)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE
    -O1 -g1 -Wno-unknown-pragmas -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
  target_link_libraries(${name} PRIVATE rollcast_emulator)
endfunction()

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cu ../parity/*.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
# Thrust's sort for the host binds a reference to a null pointer, as a tag that it never reads.
set_source_files_properties(${PROJECT_SOURCE_DIR}/kernels/selection.cu
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=null)

function(add_emulator_tests name sanitizers planted_bugs)
  set(self_test rollcast_emulator_self_test_${name})
  add_emulated_executable(${self_test} ${sanitizers} self_test/semantics_test.cpp ${planted_bugs})
  target_link_libraries(${self_test} PRIVATE rollcast_test_settings)
  gtest_discover_tests(${self_test} DISCOVERY_MODE PRE_TEST TEST_PREFIX emulator.${name}.self.)

  set(emulated rollcast_emulated_${name})
  add_emulated_executable(${emulated} ${sanitizers} ${kernels})
  target_include_directories(${emulated} PRIVATE ${PROJECT_SOURCE_DIR}/src ..)
  target_link_libraries(${emulated} PRIVATE rollcast_host rollcast_parity)
  # TSan cannot see how OpenMP's threads synchronise, so the host keeps to one.
  gtest_discover_tests(${emulated} DISCOVERY_MODE PRE_TEST TEST_PREFIX emulator.${name}.
                       NO_PRETTY_VALUES TEST_FILTER *cuda* PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=1)
endfunction()

add_emulator_tests(asan address,undefined self_test/address_test.cpp)
target_sources(rollcast_emulated_asan PRIVATE fault_test.cpp)
add_emulator_tests(tsan thread self_test/thread_test.cpp)
