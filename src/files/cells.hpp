#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rollcast::io {

/// A finite number as someone typed it.
struct Number {
  double value = 0;
  char decimal_mark = 0;  ///< '.' or ',', or 0 if it has none.
  /// As in 1.234 and 1,234, the mark may set off thousands. `value` takes it for a decimal mark.
  bool ambiguous = false;
};

/// Reads -1.5, 1e-3, 0,5, 1,234.5, 1.234,5, 1/3 and 25%.
[[nodiscard]] std::optional<Number> parse_number(std::string_view text);

/// Reads 3, 3.0 and 3.0e+00, but not 3.000, which may be three thousand.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);

/// Reads 0 and 1, true and false, yes and no, and their initials, in any letter case.
[[nodiscard]] std::optional<bool> parse_flag(std::string_view text);

/// Whether `text` needs an apostrophe before it, for a spreadsheet not to run it as a formula.
/// So does text that already looks guarded, which makes `without_guard` an exact inverse.
[[nodiscard]] bool needs_guard(std::string_view text);
[[nodiscard]] std::string_view without_guard(std::string_view text);

}  // namespace rollcast::io
