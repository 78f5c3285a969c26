target_sources(rollcast_host PRIVATE dagger.cpp)
