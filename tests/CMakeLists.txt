find_package(GTest REQUIRED)
include(GoogleTest)

add_library(rollcast_test_settings INTERFACE)
target_include_directories(rollcast_test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rollcast_test_settings INTERFACE
  rollcast_settings fmt::fmt GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, and optimising them would double the build.
target_compile_options(rollcast_test_settings INTERFACE -O0)

file(GLOB sources CONFIGURE_DEPENDS
  core/*.cpp envs/*.cpp imitation/*.cpp io/*.cpp model/*.cpp simulate/*.cpp solve/*.cpp)
add_executable(rollcast_tests ${sources})
target_link_libraries(rollcast_tests PRIVATE rollcast rollcast_test_settings)
gtest_discover_tests(rollcast_tests DISCOVERY_MODE PRE_TEST)

add_subdirectory(emulator)
