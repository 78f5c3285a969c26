#include "files/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "files/text.hpp"

namespace rollcast::io {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// All of `text` as a finite number in C's spelling.
template <class T>
std::optional<T> parse_plain(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

/// Whether `text` is digits with `separator` before each group of three, as in 12,345,678.
bool is_grouped(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t first = text.find(separator);
  if (first > 3 || text.starts_with('0') || !is_digits(text.substr(0, first))) return false;
  for (text.remove_prefix(first); !text.empty(); text.remove_prefix(4)) {
    if (text.size() < 4 || text.front() != separator || !is_digits(text.substr(1, 3))) return false;
  }
  return true;
}

/// Spreadsheets group digits with non-breaking spaces, and typeset text has its own minus.
std::string with_ascii_signs(std::string_view text) {
  using Sign = std::pair<std::string_view, char>;
  constexpr std::array kSigns{Sign{"\u00A0", ' '}, Sign{"\u202F", ' '}, Sign{"\u2212", '-'}};
  std::string plain;
  while (!text.empty()) {
    const auto sign =
        std::ranges::find_if(kSigns, [&](const Sign& s) { return text.starts_with(s.first); });
    plain += sign == kSigns.end() ? text.front() : sign->second;
    text.remove_prefix(sign == kSigns.end() ? 1 : sign->first.size());
  }
  return plain;
}

std::optional<Number> parse_decimal(std::string_view text) {
  if (const auto value = parse_plain<double>(text)) {
    return Number{*value, text.find('.') == kNone ? '\0' : '.', is_grouped(text, '.')};
  }

  const std::string plain = with_ascii_signs(text);

  // The last mark is the decimal one, unless it repeats as in 1,234,567.
  const std::size_t last = plain.find_last_of(".,");
  const bool has_mark = last != kNone && plain.find(plain[last]) == last;
  const char mark = has_mark ? plain[last] : '\0';
  const bool ambiguous = has_mark && is_grouped(plain, mark);
  std::string whole = plain.substr(0, has_mark ? last : kNone);
  for (const char separator : {',', '.', ' ', '\''}) {
    if (is_grouped(whole, separator)) std::erase(whole, separator);
  }
  if (!has_mark && whole.find('.') != kNone) return std::nullopt;
  const auto value = parse_plain<double>(has_mark ? whole + '.' + plain.substr(last + 1) : whole);
  if (!value) return std::nullopt;
  return Number{*value, mark, ambiguous};
}

bool starts_formula(std::string_view text) {
  return !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != kNone;
}

bool looks_guarded(std::string_view text) {
  if (!text.starts_with('\'')) return false;
  const std::size_t first = text.find_first_not_of('\'');
  return first != kNone && starts_formula(text.substr(first));
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  if (text.ends_with('%')) {
    auto number = parse_decimal(trim(text.substr(0, text.size() - 1)));
    if (!number) return std::nullopt;
    // Dividing by 100 would round twice, and 33.3% would differ from 0.333.
    const auto value = parse_plain<double>(fmt::format("{}e-2", number->value));
    number->value = value.value_or(number->value / 100);
    return number;
  }
  const std::size_t slash = text.find('/');
  if (slash == kNone) return parse_decimal(text);

  auto number = parse_decimal(trim(text.substr(0, slash)));
  const auto divisor = parse_integer(trim(text.substr(slash + 1)));
  if (!number || !divisor || *divisor <= 0) return std::nullopt;
  number->value /= static_cast<double>(*divisor);
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (const auto integer = parse_plain<std::int64_t>(text)) return integer;
  if (text.find_first_of(".,") == kNone) return std::nullopt;
  constexpr double kLargestExact = 1e15;
  const auto number = parse_decimal(text);
  if (!number || number->ambiguous || number->value != std::trunc(number->value) ||
      std::abs(number->value) > kLargestExact) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(number->value);
}

std::optional<bool> parse_flag(std::string_view text) {
  if (const auto number = parse_number(text)) {
    if (number->value != 0 && number->value != 1) return std::nullopt;
    return number->value == 1;
  }
  const std::string word = lower_case(text);
  if (word == "true" || word == "t" || word == "yes" || word == "y") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n") return false;
  return std::nullopt;
}

bool needs_guard(std::string_view text) {
  return (starts_formula(text) && !parse_plain<double>(text)) || looks_guarded(text);
}

std::string_view without_guard(std::string_view text) {
  return looks_guarded(text) ? text.substr(1) : text;
}

}  // namespace rollcast::io
