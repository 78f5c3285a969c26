#pragma once

// NumPy's formats, read and written without the library's own code.

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <zip.h>

namespace rollcast::test {

struct SavedArray {
  std::string header;
  std::string elements;

  template <class T>
  [[nodiscard]] std::vector<T> as() const {
    std::vector<T> values(elements.size() / sizeof(T));
    std::ranges::copy(elements, reinterpret_cast<char*>(values.data()));
    return values;
  }
};

/// The bytes of each .npy in an archive, by the array's name.
using Members = std::map<std::string, std::string>;

inline Members read_members(const std::filesystem::path& path) {
  zip_t* archive = zip_open(path.c_str(), ZIP_RDONLY | ZIP_CHECKCONS, nullptr);
  if (archive == nullptr) throw std::runtime_error("not an archive");
  Members members;
  for (zip_stat_t stat; zip_stat_index(archive, members.size(), 0, &stat) == 0;) {
    std::string& bytes = members[std::filesystem::path(stat.name).stem()];
    bytes.resize(stat.size);
    zip_file_t* file = zip_fopen_index(archive, stat.index, 0);
    zip_fread(file, bytes.data(), bytes.size());
    zip_fclose(file);
  }
  zip_discard(archive);
  return members;
}

inline std::map<std::string, SavedArray> read_npz(const std::filesystem::path& path) {
  std::map<std::string, SavedArray> arrays;
  for (const auto& [name, bytes] : read_members(path)) {
    const std::size_t end = 10 + static_cast<unsigned char>(bytes.at(8));
    arrays[name] = {bytes.substr(10, end - 10), bytes.substr(end)};
  }
  return arrays;
}

inline void write_npz(const std::filesystem::path& path, const Members& members,
                      int method = ZIP_CM_DEFLATE) {
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : members) {
    zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive, (name + ".npy").c_str(), source, 0);
    zip_set_file_compression(archive, index, method, 0);
  }
  zip_close(archive);
}

/// A .npy file. `type` is such as "<f8", and `shape` such as "2, 3".
template <class T = double>
std::string npy(std::string_view shape, const std::vector<T>& values, std::string_view type = "<f8",
                bool fortran_order = false) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                  fortran_order ? "True" : "False", shape);
  std::string bytes =
      std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
  for (const T& value : values) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (type.starts_with('>')) std::reverse(bytes.end() - sizeof value, bytes.end());
  }
  return bytes;
}

}  // namespace rollcast::test
