find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)

add_executable(rollcast_cli
  arguments.cpp bandit.cpp commands.cpp imitate.cpp job.cpp learn.cpp main.cpp offline.cpp
  report.cpp)
set_target_properties(rollcast_cli PROPERTIES OUTPUT_NAME rollcast)
target_compile_definitions(rollcast_cli PRIVATE ROLLCAST_VERSION="${PROJECT_VERSION}")
# The work is in the library; optimising the front end further only lengthens the build.
target_compile_options(rollcast_cli PRIVATE -O1)
target_link_libraries(rollcast_cli PRIVATE
  rollcast rollcast_settings fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS rollcast_cli)
