find_package(GTest REQUIRED)
include(GoogleTest)

add_library(rollcast_test_settings INTERFACE)
target_include_directories(rollcast_test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rollcast_test_settings INTERFACE
  rollcast_settings fmt::fmt GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, and optimising them would double the build.
target_compile_options(rollcast_test_settings INTERFACE -O0)

# Run here on real back ends, and by the emulator on the same kernels.
file(GLOB parity_sources CONFIGURE_DEPENDS parity/*.cpp)
add_library(rollcast_parity OBJECT ${parity_sources})
target_link_libraries(rollcast_parity PRIVATE rollcast_test_settings)
set(precompiled ${ROLLCAST_PRECOMPILED_HEADERS} <gmock/gmock.h>)
target_precompile_headers(rollcast_parity PRIVATE ${precompiled})

file(GLOB sources CONFIGURE_DEPENDS
  bandit/*.cpp core/*.cpp envs/*.cpp extend/*.cpp imitation/*.cpp io/*.cpp learn/*.cpp model/*.cpp
  offline/*.cpp simulate/*.cpp solve/*.cpp)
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
  rollcast rollcast_parity rollcast_test_settings PkgConfig::rollcast_libzip)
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

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(suite Commands ReferenceModels)
  add_test(NAME cli.${suite}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_cli.py ${suite})
  set_tests_properties(cli.${suite} PROPERTIES
    ENVIRONMENT ROLLCAST=$<TARGET_FILE:rollcast_cli> SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endforeach()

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
    PASS_REGULAR_EXPRESSION "error: no matching function.*satisf[^\n]*${concept}")
endforeach()

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME package.installs COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME package.serves_a_consumer COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/package ${CMAKE_CURRENT_BINARY_DIR}/consumer
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  --test-command commute)
add_test(NAME package.fuses_a_consumers_types COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${PROJECT_SOURCE_DIR}/examples/own_types ${CMAKE_CURRENT_BINARY_DIR}/own_types
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                  -DWITH_CUDA=${ROLLCAST_HAS_CUDA} -DCMAKE_BUILD_TYPE=Release
  --test-command drone)
set_tests_properties(package.fuses_a_consumers_types PROPERTIES
  FIXTURES_REQUIRED installed PASS_REGULAR_EXPRESSION "pilot -1.24, .*table -1.29")
set_tests_properties(package.installs PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(package.serves_a_consumer PROPERTIES
  FIXTURES_REQUIRED installed PASS_REGULAR_EXPRESSION "optimal -2\n.*learned -2\n")

add_subdirectory(emulator)
