target_sources(rollcast_host PRIVATE
  batch.cpp estimate.cpp packed_dynamics.cpp sampler.cpp simulator.cpp stepper.cpp trajectories.cpp)
