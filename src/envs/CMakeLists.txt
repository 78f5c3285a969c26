target_sources(rollcast_host PRIVATE
  draw_policy.cpp frozenlake.cpp generate.cpp grid.cpp gridworld.cpp parameters.cpp
  random_mdps.cpp registry.cpp)
