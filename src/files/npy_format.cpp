#include "files/npy_format.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/error.hpp>

#include "files/text.hpp"

namespace rollcast::io {
namespace {

constexpr char kOurByteOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kOtherByteOrder = std::endian::native == std::endian::little ? '>' : '<';

[[noreturn]] void refuse_header(std::string_view dictionary) {
  throw InvalidArgument(
      fmt::format("the header {} is not that of a NumPy array", quote(dictionary)));
}

/// All that follows `key` and its colon.
std::string_view after_key(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) refuse_header(dictionary);
  return trim(dictionary.substr(colon + 1));
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  if (text.ends_with('L')) text.remove_suffix(1);  // As Python 2 wrote it.
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return size;
}

bool is_readable(char kind, std::uint64_t size) {
  constexpr std::uint64_t kLongestString = 1U << 20;
  if (kind == 'U' || kind == 'S') return size >= 1 && size <= kLongestString;
  if (kind == 'i' || kind == 'u') return std::has_single_bit(size) && size <= 8;
  if (kind == 'f') return size == 2 || size == 4 || size == 8 || size == sizeof(long double);
  return kind == 'b' && size == 1;
}

/// Reads a quoted type such as '<f8'.
void parse_type(std::string_view text, NpyHeader& header) {
  const bool quoted = text.starts_with('\'') || text.starts_with('"');
  const std::string_view type = quoted ? text.substr(1, text.find(text.front(), 1) - 1) : "";
  const std::uint64_t size = type.size() > 2 ? parse_size(type.substr(2)).value_or(0) : 0;
  if (size == 0 || !is_readable(type[1], size)) {
    throw InvalidArgument(fmt::format(
        "the dtype is {}; expected floats, integers, bools or strings", !quoted ? "structured"
                                                                        : type == "|O"
                                                                            ? "object"
                                                                            : quote(type)));
  }
  header.kind = type[1];
  header.item_bytes = header.kind == 'U' ? size * sizeof(char32_t) : size;
  header.swapped = type[0] == kOtherByteOrder;
}

/// Reads `elements` as the first of the types that has their size.
template <class Stored, class... Others>
void decode_as(std::span<const char> elements, std::span<double> numbers) {
  if constexpr (sizeof...(Others) > 0) {
    if (elements.size() != numbers.size() * sizeof(Stored))
      return decode_as<Others...>(elements, numbers);
  }
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Stored stored{};
    std::memcpy(&stored, &elements[i * sizeof stored], sizeof stored);
    numbers[i] = static_cast<double>(stored);
  }
}

}  // namespace

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::optional<std::uint64_t> element_count(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count)) return std::nullopt;
  }
  return count;
}

NpyHeader NpyHeader::parse(std::string_view dictionary) {
  NpyHeader header;
  parse_type(after_key(dictionary, "descr"), header);

  const std::string_view order = after_key(dictionary, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) refuse_header(dictionary);

  const std::string_view tuple = after_key(dictionary, "shape");
  const std::size_t end = tuple.find(')');
  if (!tuple.starts_with('(') || end == std::string_view::npos) refuse_header(dictionary);
  for (const std::string_view text : split(tuple.substr(1, end - 1), ',')) {
    const auto size = parse_size(text);
    if (!size) refuse_header(dictionary);
    header.shape.push_back(*size);
  }
  return header;
}

std::string NpyHeader::bytes() const {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPreambleBytes = kNpyMagic.size() + 4;  // With the version and the length.
  std::string dictionary =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  item_bytes == 1 ? '|' : kOurByteOrder, kind,
                  kind == 'U' ? item_bytes / sizeof(char32_t) : item_bytes, fmt::join(shape, ", "),
                  shape.size() == 1 ? "," : "");
  dictionary.append(kAlignment - 1 - ((kPreambleBytes + dictionary.size()) % kAlignment), ' ');
  dictionary += '\n';
  const auto length = dictionary.size();
  return std::string(kNpyMagic) +
         std::string{1, 0, static_cast<char>(length), static_cast<char>(length >> 8)} + dictionary;
}

void NpyHeader::decode(std::span<const char> elements, std::span<double> numbers) const {
  if (kind == 'f') {
    decode_as<_Float16, float, double, long double>(elements, numbers);
  } else if (kind == 'i') {
    decode_as<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(elements, numbers);
  } else {
    decode_as<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(elements, numbers);
  }
}

std::string NpyHeader::decode_text(std::span<const char> element) const {
  // Zeros fill a string up to the array's width.
  const auto unpadded = [](auto text) { return text.substr(0, text.find_last_not_of('\0') + 1); };
  if (kind == 'S')
    return to_utf8(to_code_points(unpadded(std::string_view(element.data(), element.size()))));
  std::u32string code_points(element.size() / sizeof(char32_t), 0);
  std::memcpy(code_points.data(), element.data(), element.size());
  return to_utf8(unpadded(std::u32string_view(code_points)));
}

}  // namespace rollcast::io
