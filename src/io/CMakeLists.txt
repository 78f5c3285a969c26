target_sources(rollcast_host PRIVATE
  cells.cpp csv_splitter.cpp header.cpp labels.cpp line_reader.cpp load_mdp.cpp load_policy.cpp
  log_writer.cpp values_csv.cpp
  output_file.cpp save.cpp table_reader.cpp table_writer.cpp text.cpp)

# Neither library ships a CMake package, so the installed target refers to them by path.
foreach(name csv utf8proc)
  find_path(ROLLCAST_${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(ROLLCAST_${name}_LIBRARY ${name} REQUIRED)
  target_include_directories(rollcast_host SYSTEM PRIVATE ${ROLLCAST_${name}_INCLUDE_DIR})
  target_link_libraries(rollcast_host PUBLIC ${ROLLCAST_${name}_LIBRARY})
  target_link_libraries(rollcast PRIVATE ${ROLLCAST_${name}_LIBRARY})
endforeach()
