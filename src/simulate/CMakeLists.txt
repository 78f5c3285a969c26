target_sources(rollcast_host PRIVATE
  batch.cpp estimate.cpp packed_dynamics.cpp packed_rules.cpp sampler.cpp
  simulator.cpp stepper.cpp trajectories.cpp)
