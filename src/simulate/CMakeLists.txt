target_sources(rollcast_host PRIVATE
  batch.cpp estimate.cpp packed_dynamics.cpp simulator.cpp trajectories.cpp)
