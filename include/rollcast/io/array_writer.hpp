#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <rollcast/names.hpp>

namespace rollcast {

/// The scalar `format_version` of every .npz that rollcast writes.
inline constexpr std::uint32_t kFormatVersion = 1;

/// Streams named arrays, in bounded memory, to a .npz for `numpy.load`. Each grows along its first
/// axis, and their pieces may come in any order. They wait on the file's own disk until `commit`,
/// so a failure leaves the old file whole.
///
///     ArrayWriter file("tasks.npz");
///     file.append("context", states, {100});  // [task, 100]
///     file.append("label", labels);           // [task]
///     file.commit();
///
/// Any method throws Error if a write fails, as on a full disk.
class ArrayWriter {
 public:
  using Shape = std::vector<std::uint64_t>;

  /// @throws InvalidArgument unless `path` ends in .npz and can be written as a regular file.
  explicit ArrayWriter(const std::filesystem::path& path);
  ArrayWriter(ArrayWriter&&) noexcept;
  ArrayWriter& operator=(ArrayWriter&&) noexcept;
  ~ArrayWriter();

  /// Adds whole rows of `row_shape` to the array `name`. The last axis varies fastest.
  /// @throws InvalidArgument for part of a row, or another type or shape than the array has.
  template <std::ranges::contiguous_range Numbers>
  void append(std::string_view name, const Numbers& numbers, const Shape& row_shape = {}) {
    append_bytes(name, type_of<std::ranges::range_value_t<Numbers>>(),
                 std::as_bytes(std::span(numbers)), row_shape);
  }

  /// As `append`, for bytes of 0 and 1 that NumPy should see as bool.
  void append_flags(std::string_view name, std::span<const std::uint8_t> flags,
                    const Shape& row_shape = {}) {
    append_bytes(name, type_of<bool>(), std::as_bytes(flags), row_shape);
  }

  /// An array with no axes. @throws InvalidArgument if `name` is taken.
  template <class Number>
  void add_scalar(std::string_view name, Number number) {
    add_scalar_bytes(name, type_of<Number>(), std::as_bytes(std::span(&number, 1)));
  }

  /// An array of strings. @throws InvalidArgument if `name` is taken, or one is not UTF-8.
  void add_names(std::string_view name, const Names& names);

  /// Puts the file in place. Nothing can be added afterwards.
  void commit();

 private:
  struct State;

  /// As NumPy's `dtype.kind` and `dtype.itemsize`.
  struct Type {
    char kind;
    std::size_t bytes;
  };

  template <class Number>
    requires std::is_arithmetic_v<Number>
  static constexpr Type type_of() {
    if (std::same_as<Number, bool>) return {'b', 1};
    if (std::floating_point<Number>) return {'f', sizeof(Number)};
    return {std::is_signed_v<Number> ? 'i' : 'u', sizeof(Number)};
  }

  void append_bytes(std::string_view name, Type type, std::span<const std::byte> bytes,
                    const Shape& row_shape);
  void add_scalar_bytes(std::string_view name, Type type, std::span<const std::byte> bytes);
  [[nodiscard]] State& open_state();

  std::unique_ptr<State> state_;
};

}  // namespace rollcast
