foreach(example commute compounding_error in_context_data mountaincar)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE rollcast::rollcast rollcast_settings)
endforeach()
