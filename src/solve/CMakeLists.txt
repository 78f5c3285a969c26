find_package(Eigen3 3.4 REQUIRED NO_MODULE)

target_sources(rollcast_host PRIVATE
  chain_values.cpp decision_graph.cpp free_loops.cpp labels.cpp linear_system.cpp
  policy_iteration.cpp reachability.cpp request.cpp rough_length.cpp solve.cpp termination.cpp
  total_reward.cpp upper_bound.cpp values.cpp verdict.cpp)
target_sources(rollcast_host PRIVATE chain_visits.cpp inflows.cpp observed.cpp occupancy.cpp)
# Eigen is header-only and stays inside linear_system.cpp, so consumers never need it.
target_link_libraries(rollcast_host PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
target_sources(rollcast_host PRIVATE mean_value.cpp)
