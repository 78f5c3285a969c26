target_sources(rollcast_host PRIVATE
  array_policy.cpp array_writer.cpp bandit_writers.cpp cassandra_entries.cpp cassandra_file.cpp
  cassandra_syntax.cpp cells.cpp chunked_file.cpp csv_log.cpp csv_policy.cpp csv_splitter.cpp
  curves.cpp data_set_file.cpp dense_model.cpp header.cpp held_array.cpp labels.cpp
  learning_writers.cpp line_reader.cpp listed_model.cpp load_cassandra_model.cpp
  load_classification.cpp load_controller.cpp load_csv_model.cpp load_features.cpp log_file.cpp
  log_rows.cpp log_writer.cpp model_formats.cpp npy_format.cpp npy_reader.cpp npz_log.cpp
  npz_reader.cpp output_file.cpp policy_file.cpp policy_tables.cpp save_cassandra_model.cpp
  save_csv_model.cpp save_log.cpp save_policy.cpp solution_writer.cpp state_file.cpp
  table_blocks.cpp table_reader.cpp table_writer.cpp text.cpp zip_writer.cpp)

find_package(pegtl 3 REQUIRED CONFIG)
target_link_libraries(rollcast_host PRIVATE $<BUILD_INTERFACE:taocpp::pegtl>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(rollcast_libzip REQUIRED IMPORTED_TARGET GLOBAL libzip>=1.6)
target_link_libraries(rollcast_host PUBLIC PkgConfig::rollcast_libzip)
target_link_libraries(rollcast PRIVATE PkgConfig::rollcast_libzip)

# Neither library ships a CMake package, so the installed target refers to them by path.
foreach(name csv utf8proc)
  find_path(ROLLCAST_${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(ROLLCAST_${name}_LIBRARY ${name} REQUIRED)
  target_include_directories(rollcast_host SYSTEM PRIVATE ${ROLLCAST_${name}_INCLUDE_DIR})
  target_link_libraries(rollcast_host PUBLIC ${ROLLCAST_${name}_LIBRARY})
  target_link_libraries(rollcast PRIVATE ${ROLLCAST_${name}_LIBRARY})
endforeach()
