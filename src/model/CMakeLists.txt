target_sources(rollcast_host PRIVATE
  distribution.cpp family.cpp mdp.cpp mdp_builder.cpp model_data.cpp policy.cpp rule_list.cpp
  stack.cpp)
target_sources(rollcast_host PRIVATE array_lookup.cpp from_arrays.cpp queries.cpp validation.cpp)
