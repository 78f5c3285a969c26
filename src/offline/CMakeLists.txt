target_sources(rollcast_host PRIVATE
  evaluate.cpp fit.cpp fitted_values.cpp importance.cpp log.cpp model_based.cpp sample.cpp
  sample_log.cpp support.cpp tallies.cpp)
