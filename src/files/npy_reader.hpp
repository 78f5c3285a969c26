#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/error.hpp>
#include <rollcast/names.hpp>

#include "files/npy_format.hpp"

namespace rollcast::io {

/// The bytes of a .npy: a file, or a member of an archive. Failures are InvalidArgument.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Fills `bytes`, and returns how many there were: fewer only at the end.
  virtual std::size_t read(std::span<char> bytes) = 0;
};

/// Streams an array as NumPy saves it, with numbers of any type and byte order as doubles. Its
/// elements can be read once. Every refusal names the file and the array.
class NpyReader {
 public:
  explicit NpyReader(const std::filesystem::path& path);
  /// Refuses a header that claims other than the `size` bytes of `source`.
  NpyReader(std::string place, std::unique_ptr<ByteSource> source, std::uint64_t size);

  [[nodiscard]] const Shape& shape() const { return header_.shape; }

  /// Of an array with a single element.
  [[nodiscard]] double number();
  [[nodiscard]] std::uint64_t integer(std::uint64_t most);

  /// Of an array with one axis. T is double or float.
  template <class T>
  [[nodiscard]] std::vector<T> list();
  [[nodiscard]] std::vector<std::uint32_t> integers(std::uint32_t most);
  /// There must be none, or `count` that all differ.
  [[nodiscard]] Names names(std::uint32_t count);

  void for_each_integer(std::uint64_t most, const std::function<void(std::uint64_t)>& visit);

  /// Appends `count` elements from number `first` on, with the last axis varying fastest. Each call
  /// must start after the last. Only an array in Fortran order is held whole.
  void copy(std::uint64_t first, std::uint64_t count, std::vector<double>& to);
  /// All of them, in that order.
  [[nodiscard]] std::vector<double> all();
  /// Passes the rest, for an archive to compare its checksum.
  void read_to_end();

  /// In the file's order, with the index along each axis.
  void for_each_nonzero(const std::function<void(const Shape& index, double value)>& visit);

  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_shape(std::string_view expected) const;

 private:
  /// Adds the file and the array to what `work` refuses.
  template <class Work>
  [[nodiscard]] auto blame(const Work& work) const -> decltype(work()) {
    try {
      return work();
    } catch (const InvalidArgument& error) {
      refuse(error.what());
    }
  }

  void read_header(std::uint64_t size);
  void read_exactly(std::span<char> bytes);
  /// Fills `bytes` with whole elements as they are stored, but in our byte order.
  void read_elements(std::span<char> bytes);
  void for_each_block(std::uint64_t count,
                      const std::function<void(std::span<const double>)>& visit);
  [[nodiscard]] std::uint64_t to_integer(double value, std::uint64_t most) const;
  [[nodiscard]] std::size_t list_capacity() const;

  std::string place_;
  std::unique_ptr<ByteSource> source_;
  NpyHeader header_;
  std::uint64_t unread_ = 0;  ///< Elements.
  std::vector<char> block_bytes_;
  std::vector<double> block_;
  std::vector<double> reordered_;  ///< All of an array in Fortran order, once `copy` needs any.
};

}  // namespace rollcast::io
