# A user's project, with only the CXX language, that builds the examples against the installed package.
cmake_minimum_required(VERSION 4.4)
project(rollcast_consumer LANGUAGES CXX)

find_package(rollcast 0.1 REQUIRED)

add_executable(commute ../../examples/commute.cpp)
target_link_libraries(commute PRIVATE rollcast::rollcast)
