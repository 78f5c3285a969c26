#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "files/output_file.hpp"

namespace rollcast::io {

/// A file for an archive: `head`, and then the `body_bytes` of `body` from where it stands.
struct ZipMember {
  std::string name;
  std::string head;
  Stream body;
  std::uint64_t body_bytes = 0;
};

/// Stores `members` in `file` uncompressed and undated, so that equal contents give equal bytes.
/// Each body is closed once it is copied, which frees its disk space.
void write_zip(OutputFile& file, std::vector<ZipMember> members);

}  // namespace rollcast::io
