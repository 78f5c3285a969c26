add_library(rollcast_parsers OBJECT parsers.cpp)
target_link_libraries(rollcast_parsers PRIVATE rollcast_test_settings)
target_sources(rollcast_tests PRIVATE mutation_test.cpp $<TARGET_OBJECTS:rollcast_parsers>)

# Every build compiles the target, and only scripts/fuzz links it.
add_library(rollcast_fuzz_target OBJECT fuzzer.cpp)
target_link_libraries(rollcast_fuzz_target PRIVATE rollcast_test_settings)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(rollcast_fuzz $<TARGET_OBJECTS:rollcast_fuzz_target> $<TARGET_OBJECTS:rollcast_parsers>)
  target_link_libraries(rollcast_fuzz PRIVATE rollcast_static GTest::gtest)
  target_link_options(rollcast_fuzz PRIVATE -fsanitize=fuzzer)
endif()
