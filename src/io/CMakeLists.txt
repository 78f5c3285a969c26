target_sources(rollcast_host PRIVATE
  cells.cpp csv_splitter.cpp header.cpp labels.cpp line_reader.cpp load_mdp.cpp load_policy.cpp
  output_file.cpp save.cpp table_reader.cpp table_writer.cpp text.cpp)

# libcsv has no CMake package, so the installed target refers to it by its path.
find_path(ROLLCAST_LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(ROLLCAST_LIBCSV csv REQUIRED)
target_include_directories(rollcast_host SYSTEM PRIVATE ${ROLLCAST_LIBCSV_INCLUDE_DIR})
target_link_libraries(rollcast_host PUBLIC ${ROLLCAST_LIBCSV})
target_link_libraries(rollcast PRIVATE ${ROLLCAST_LIBCSV})
