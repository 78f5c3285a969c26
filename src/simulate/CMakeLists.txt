target_sources(rollcast_host PRIVATE
  batch.cpp curve.cpp division.cpp environment.cpp episodes.cpp estimate.cpp own_code.cpp
  packed_dynamics.cpp packed_rules.cpp sampler.cpp simulator.cpp stepper.cpp trajectories.cpp)
