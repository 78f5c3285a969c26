add_executable(commute commute.cpp)
target_link_libraries(commute PRIVATE rollcast::rollcast rollcast_settings)
