# The examples of README.md and docs/, straight from the Markdown. manual.py says how they are read.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT examples.cpp VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual.py examples.cpp
  DEPENDS manual.py ${pages})

# Built as a user's program is, without our warnings: examples leave variables unused.
add_executable(manual_examples ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
target_include_directories(manual_examples PRIVATE ${PROJECT_SOURCE_DIR}/examples/own_types)
target_link_libraries(manual_examples PRIVATE rollcast::extend)
target_compile_options(manual_examples PRIVATE -O0)

foreach(suite Examples Links)
  add_test(NAME manual.${suite}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py ${suite})
endforeach()
set_tests_properties(manual.Examples PROPERTIES
  ENVIRONMENT "ROLLCAST=$<TARGET_FILE:rollcast_cli>;EXAMPLES=$<TARGET_FILE:manual_examples>")
