#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "files/npy_reader.hpp"
#include "files/place.hpp"

struct zip;

namespace rollcast::io {

/// The arrays of a .npz, compressed or not. It must outlive the readers that it opens.
class NpzReader {
 public:
  /// Refuses what is not a whole archive, and a `format_version` later than ours.
  explicit NpzReader(std::filesystem::path path);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool has(std::string_view name) const;
  /// Refuses a name that is not there.
  [[nodiscard]] NpyReader open(std::string_view name) const;
  /// The strings of an array; none if it is not there.
  [[nodiscard]] Names names_in(std::string_view name) const;
  /// Refuses one of the `mistaken` names, between spaces, in place of an optional array. Ignoring
  /// it would drop its data.
  void check_not_misnamed(std::string_view name, std::string_view mistaken) const;

  [[nodiscard]] Place place() const { return {&path_}; }

 private:
  std::filesystem::path path_;
  std::uint64_t size_ = 0;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<std::string> names_;  ///< [member], without ".npy".
};

}  // namespace rollcast::io
