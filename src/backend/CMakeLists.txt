target_sources(rollcast_host PRIVATE context.cpp)
