#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rollcast::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

using Shape = std::vector<std::uint64_t>;

/// Such as "[716, 25]", for a message.
[[nodiscard]] std::string to_string(const Shape& shape);

/// The product of `shape`, or nothing if that is too large to count.
[[nodiscard]] std::optional<std::uint64_t> element_count(const Shape& shape);

/// What NumPy's .npy format says of an array before its elements.
struct NpyHeader {
  char kind = 'f';             ///< 'b', 'i', 'u' or 'f' for numbers; 'U' or 'S' for strings.
  std::size_t item_bytes = 8;  ///< At least 1.
  Shape shape;
  bool swapped = false;        ///< The bytes of a number are in the other order than ours.
  bool fortran_order = false;  ///< The first axis varies fastest.

  /// Reads the Python dictionary of a header. @throws InvalidArgument, also for other kinds.
  [[nodiscard]] static NpyHeader parse(std::string_view dictionary);

  /// All that precedes the elements, for an array in C order and our byte order.
  [[nodiscard]] std::string bytes() const;

  [[nodiscard]] bool holds_text() const { return kind == 'U' || kind == 'S'; }
  /// These take elements in our byte order. Text becomes UTF-8, or is refused.
  void decode(std::span<const char> elements, std::span<double> numbers) const;
  [[nodiscard]] std::string decode_text(std::span<const char> element) const;
};

template <class T>
std::string_view as_chars(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace rollcast::io
