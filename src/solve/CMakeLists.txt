target_sources(rollcast_host PRIVATE
  chain_values.cpp chain_visits.cpp decision_graph.cpp free_loops.cpp inflows.cpp labels.cpp
  linear_system.cpp mean_value.cpp observed.cpp occupancy.cpp packed.cpp packed_sweeper.cpp
  policy_iteration.cpp reachability.cpp request.cpp rough_length.cpp solve.cpp termination.cpp
  total_reward.cpp upper_bound.cpp values.cpp verdict.cpp)

if(TARGET rollcast_avx2)
  target_link_libraries(rollcast_avx2 PRIVATE OpenMP::OpenMP_CXX)
  target_sources(rollcast_avx2 PRIVATE packed_sweeper.cpp)
  set_source_files_properties(packed_sweeper.cpp TARGET_DIRECTORY rollcast_avx2
                              PROPERTIES COMPILE_OPTIONS -O3)
endif()
