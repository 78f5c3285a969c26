target_sources(rollcast_host PRIVATE distribution.cpp mdp.cpp mdp_builder.cpp policy.cpp)
