target_sources(rollcast_host PRIVATE
  array_writer.cpp cells.cpp csv_splitter.cpp draft.cpp header.cpp labels.cpp line_reader.cpp npy_format.cpp
  npy_reader.cpp npz_reader.cpp output_file.cpp table_blocks.cpp table_reader.cpp table_writer.cpp
  text.cpp zip_writer.cpp)
