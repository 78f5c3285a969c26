# Projects of their own, built against the archive that CPack makes.
set(unpacked ${CMAKE_CURRENT_BINARY_DIR}/unpacked)
add_test(NAME package.packs COMMAND ${CMAKE_CPACK_COMMAND} --config ${PROJECT_BINARY_DIR}/CPackConfig.cmake
  -B ${unpacked} -D CPACK_PACKAGE_FILE_NAME=rollcast)
add_test(NAME package.unpacks COMMAND ${CMAKE_COMMAND} -E chdir ${unpacked}
  ${CMAKE_COMMAND} -E tar xf rollcast.tar.gz)
set_tests_properties(package.packs PROPERTIES FIXTURES_SETUP packed)
set_tests_properties(package.unpacks PROPERTIES FIXTURES_REQUIRED packed FIXTURES_SETUP unpacked)

# Builds `project` with the other arguments, and expects `output` of its `program`.
function(add_consumer_test name project program output)
  add_test(NAME package.${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${PROJECT_SOURCE_DIR}/${project} ${CMAKE_CURRENT_BINARY_DIR}/${name}
    --build-generator ${CMAKE_GENERATOR}
    --build-options -DCMAKE_PREFIX_PATH=${unpacked}/rollcast -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                    "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}" -DCMAKE_CXX_SCAN_FOR_MODULES=OFF ${ARGN}
    --test-command ${program})
  set_tests_properties(package.${name} PROPERTIES
    FIXTURES_REQUIRED unpacked PASS_REGULAR_EXPRESSION ${output})
endfunction()

set(learned "optimal -2\n.*learned -2\n")
add_consumer_test(links_statically tests/package commute ${learned} -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON)
# The shared library asks nothing of its user's machine.
add_consumer_test(links_dynamically tests/package commute ${learned} -DCOMPONENTS=shared
  -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON)
add_consumer_test(fuses_a_consumers_types examples/own_types drone "pilot -1.24, .*table -1.29"
  -DWITH_CUDA=${ROLLCAST_HAS_CUDA} -DCMAKE_BUILD_TYPE=Release)
