include(GoogleTest)

add_library(rollcast_test_settings INTERFACE)
target_include_directories(rollcast_test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rollcast_test_settings INTERFACE
  rollcast_settings fmt::fmt rollcast::zip GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, and optimising them would double the build.
target_compile_options(rollcast_test_settings INTERFACE -O0)

# Run here on real back ends, and by the emulator on the same kernels.
file(GLOB parity_sources CONFIGURE_DEPENDS parity/*.cpp)
add_library(rollcast_parity OBJECT ${parity_sources})
target_link_libraries(rollcast_parity PRIVATE rollcast_test_settings)
set(precompiled ${ROLLCAST_PRECOMPILED_HEADERS} <gmock/gmock.h>)
target_precompile_headers(rollcast_parity PRIVATE ${precompiled})

file(GLOB sources CONFIGURE_DEPENDS
  backend/*.cpp bandit/*.cpp core/*.cpp envs/*.cpp extend/*.cpp imitation/*.cpp io/*.cpp learn/*.cpp
  model/*.cpp offline/*.cpp simulate/*.cpp solve/*.cpp)
add_executable(rollcast_tests ${sources})
target_precompile_headers(rollcast_tests PRIVATE ${precompiled})
if(ROLLCAST_HAS_CUDA)
  add_library(rollcast_own_kernels OBJECT parity/own_kernels.cu)
  target_include_directories(rollcast_own_kernels PRIVATE .)
  target_link_libraries(rollcast_own_kernels PRIVATE rollcast_settings)
  target_sources(rollcast_tests PRIVATE gpu/graph_test.cpp $<TARGET_OBJECTS:rollcast_own_kernels>)
  target_link_libraries(rollcast_tests PRIVATE CUDA::cudart_static)
endif()
target_link_libraries(rollcast_tests PRIVATE
  rollcast_static rollcast_parity rollcast_test_settings)
target_include_directories(rollcast_tests SYSTEM PRIVATE ${ROLLCAST_RANDOM123_INCLUDE_DIR})
set_source_files_properties(io/saved_model_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ROLLCAST_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/io/fixtures")
add_subdirectory(fuzz)
gtest_discover_tests(rollcast_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

foreach(isa avx512 avx2 avx2_16 avx2_8 avx2_1)
  if(TARGET rollcast_${isa})
    add_test(NAME simd.${isa}_shares_no_code COMMAND ${CMAKE_COMMAND}
      -DNM=${CMAKE_NM} -DISA=${isa} "-DOBJECT=$<TARGET_OBJECTS:rollcast_${isa}>"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/no_shared_simd_code.cmake)
  endif()
endforeach()

add_test(NAME layers.point_one_way COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
  "-DLAYERS=$<TARGET_PROPERTY:rollcast_host,LAYERS>" -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
string(REGEX MATCH "fsanitize=[^ ]*address" sanitized "${CMAKE_CXX_FLAGS}")
set(mpirun $<$<BOOL:${MPI_CXX_FOUND}>:${MPIEXEC_EXECUTABLE}>)
foreach(suite cli.Commands cli.ReferenceModels faults.Faults mpi.Mpi)
  add_test(NAME ${suite} COMMAND Python3::Interpreter -B -m unittest test_${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped"
    ENVIRONMENT "ROLLCAST=$<TARGET_FILE:rollcast_cli>;MPIRUN=${mpirun};SANITIZED=${sanitized}")
endforeach()
# Open MPI leaks, from modules that it has unloaded by then.
set(leaky ENVIRONMENT_MODIFICATION ASAN_OPTIONS=set:detect_leaks=0)
set_tests_properties(mpi.Mpi PROPERTIES ${leaky})
if(MPI_CXX_FOUND)
  add_test(NAME examples.mpi_dagger COMMAND ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe
           -n 3 $<TARGET_FILE:mpi_dagger>)
  set_tests_properties(examples.mpi_dagger PROPERTIES ${leaky}
    PASS_REGULAR_EXPRESSION "3 ranks: 0.744 of 0.744")
endif()

add_test(NAME examples.in_context_data
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/examples/test_in_context_data.py)
set_tests_properties(examples.in_context_data PROPERTIES
  ENVIRONMENT EXAMPLE=$<TARGET_FILE:in_context_data>)

# Each of these must fail to compile, and name the concept that it breaks.
foreach(concept EnvironmentType StepTakesStateByReference EnvironmentWithCells PolicyFor)
  add_test(NAME extend.refuses_what_breaks_${concept} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20
    -fsyntax-only -DROLLCAST_NO_CONTRACTION -DBREAKS_${concept} -I${PROJECT_SOURCE_DIR}/include
    ${CMAKE_CURRENT_SOURCE_DIR}/extend/misfits/misfits.cpp)
  set_tests_properties(extend.refuses_what_breaks_${concept} PROPERTIES
    PASS_REGULAR_EXPRESSION "error: no matching function.*(satisf|because)[^\n]*${concept}")
endforeach()

if(ROLLCAST_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(package/tests.cmake)
endif()
add_subdirectory(manual)
add_subdirectory(emulator)
