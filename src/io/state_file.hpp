#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "io/chunked_file.hpp"

namespace rollcast::io {

/// A file that says something of each (instance, step, state), for consecutive instances.
class StateFile : public ChunkedFile {
 public:
  using ChunkedFile::ChunkedFile;

  /// Starts on a chunk. The first writes the header of a table, which ends with `columns`.
  void begin(const Mdp& chunk, std::uint32_t steps,
             std::initializer_list<std::string_view> columns);

  /// Starts a row of the table with the cells that say which state it is of.
  TableWriter& row_of(const Mdp& chunk, std::uint32_t state, At at);

 private:
  std::uint32_t steps_ = 1;
  std::uint64_t next_instance_ = 0;
};

}  // namespace rollcast::io
