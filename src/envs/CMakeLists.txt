target_sources(rollcast_host PRIVATE
  draw_policy.cpp frozenlake.cpp grid.cpp gridworld.cpp parameters.cpp registry.cpp)
