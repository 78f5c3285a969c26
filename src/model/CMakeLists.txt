target_sources(rollcast_host PRIVATE
  array_lookup.cpp control.cpp controller_graph.cpp distribution.cpp family.cpp from_arrays.cpp
  hash.cpp mdp.cpp mdp_builder.cpp model_data.cpp policy.cpp propensities.cpp queries.cpp
  rule_list.cpp stack.cpp stand_in.cpp validation.cpp)
