target_sources(rollcast_host PRIVATE
  catalogue.cpp cliffwalking.cpp deepsea.cpp draw_policy.cpp frozenlake.cpp generate.cpp grid.cpp
  gridworld.cpp mountaincar.cpp random_mdps.cpp registry.cpp riverswim.cpp rooms.cpp taxi.cpp
  tiger.cpp tightrope.cpp)
