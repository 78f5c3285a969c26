target_sources(rollcast_host PRIVATE
  array_policy.cpp bandit_writers.cpp cassandra_entries.cpp cassandra_file.cpp cassandra_syntax.cpp
  chunked_file.cpp csv_log.cpp csv_policy.cpp curves.cpp data_sets.cpp dense_model.cpp
  held_array.cpp learning_writers.cpp listed_model.cpp load_cassandra_model.cpp load_controller.cpp
  load_csv_model.cpp load_features.cpp log_file.cpp log_rows.cpp log_writer.cpp model_formats.cpp
  npz_log.cpp policy_file.cpp policy_tables.cpp save_cassandra_model.cpp save_csv_model.cpp
  save_estimates.cpp save_log.cpp save_policy.cpp solution_writer.cpp state_file.cpp)
