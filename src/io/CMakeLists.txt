target_sources(rollcast_host PRIVATE
  array_policy.cpp array_writer.cpp cells.cpp chunked_file.cpp csv_policy.cpp csv_splitter.cpp
  dense_model.cpp header.cpp held_array.cpp labels.cpp line_reader.cpp listed_model.cpp
  load_csv_model.cpp log_writer.cpp model_formats.cpp npy_format.cpp npy_reader.cpp npz_reader.cpp
  output_file.cpp policy_file.cpp policy_tables.cpp propensities.cpp save_csv_model.cpp
  save_policy.cpp solution_writer.cpp state_file.cpp table_reader.cpp table_writer.cpp text.cpp
  bandit_writers.cpp data_set_file.cpp load_classification.cpp load_features.cpp zip_writer.cpp
  curves.cpp learning_writers.cpp load_controller.cpp)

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
