find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

# The build folder holds the whole package, so that tests can import it without installing it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/rollcast)
file(GLOB modules CONFIGURE_DEPENDS rollcast/*.py rollcast/py.typed)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()

nanobind_add_module(rollcast_python NB_SUPPRESS_WARNINGS
  src/arrays.cpp src/bandits.cpp src/calls.cpp src/imitation.cpp src/imitation_parts.cpp
  src/learning.cpp src/models.cpp src/module.cpp src/offline.cpp src/policies.cpp
  src/simulating.cpp src/solving.cpp src/stepping.cpp)
set_target_properties(rollcast_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(rollcast_python PRIVATE ROLLCAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(rollcast_python PRIVATE rollcast_static rollcast_settings OpenMP::OpenMP_CXX)
# GCC cannot see that nanobind fills an optional argument before it is read.
target_compile_options(rollcast_python PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Other packages have their own CUDA runtime, which must not meet ours.
target_link_options(rollcast_python PRIVATE LINKER:--exclude-libs,ALL)

nanobind_add_stub(rollcast_python_stub MODULE rollcast._core OUTPUT ${package}/_core.pyi INCLUDE_PRIVATE
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS rollcast_python)

if(ROLLCAST_TESTS)
  file(GLOB tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tests CONFIGURE_DEPENDS tests/test_*.py)
  foreach(test ${tests})
    add_test(NAME python.${test} COMMAND Python::Interpreter -m unittest --verbose ${test}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/tests)
    set_tests_properties(python.${test} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped"
      ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};ROLLCAST=$<TARGET_FILE:rollcast_cli>")
  endforeach()
endif()

if(SKBUILD)
  install(TARGETS rollcast_python DESTINATION rollcast COMPONENT wheel)
  install(FILES ${package}/_core.pyi DESTINATION rollcast COMPONENT wheel)
  install(TARGETS rollcast_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
