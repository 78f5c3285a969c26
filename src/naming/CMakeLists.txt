target_sources(rollcast_host PRIVATE
  parameters.cpp)
