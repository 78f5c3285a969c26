#include "files/text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <locale>
#include <memory>

#include <fmt/format.h>
#include <utf8proc.h>

#include <rollcast/error.hpp>

namespace rollcast::io {
namespace {

constexpr std::array<std::string_view, 7> kSpaces{" ",      "\t",     "\u00A0", "\u200B",
                                                  "\u202F", "\u3000", "\uFEFF"};

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

const utf8proc_uint8_t* bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Text that is not valid UTF-8 stays as it is.
std::string map_unicode(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(bytes(text), std::ssize(text), &mapped, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && !(is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    const std::size_t size = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == size) break;
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string changed(text);
  for (char& c : changed) c = std::tolower(c, std::locale::classic());
  return changed;
}

std::string upper_case(std::string_view text) {
  std::string changed(text);
  for (char& c : changed) c = std::toupper(c, std::locale::classic());
  return changed;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    const std::string_view part = trim(text.substr(begin, end - begin));
    if (!part.empty()) parts.push_back(part);
    begin = end + 1;
  }
  return parts;
}

std::size_t utf8_prefix(std::string_view text, std::size_t characters) {
  std::size_t length = 0;
  for (; characters > 0 && length < text.size(); --characters) {
    const std::string_view rest = text.substr(length);
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(bytes(rest), std::ssize(rest), &character);
    if (size < 0) break;
    length += size;
  }
  return length;
}

bool is_utf8(std::string_view text) {
  return std::ranges::all_of(text, is_visible_ascii) ||
         utf8_prefix(text, text.size()) == text.size();
}

std::u32string to_code_points(std::string_view text) {
  if (!is_utf8(text)) throw InvalidArgument(fmt::format("{} is not all UTF-8", quote(text)));
  std::u32string code_points;
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    text.remove_prefix(utf8proc_iterate(bytes(text), std::ssize(text), &code_point));
    code_points += static_cast<char32_t>(code_point);
  }
  return code_points;
}

std::string to_utf8(std::u32string_view code_points) {
  std::string text;
  for (const char32_t character : code_points) {
    const auto code_point = static_cast<utf8proc_int32_t>(character);
    if (!utf8proc_codepoint_valid(code_point)) {
      throw InvalidArgument(
          fmt::format("{:#x} is not a Unicode character", std::uint32_t{character}));
    }
    std::array<utf8proc_uint8_t, 4> encoded{};
    text.append(encoded.data(), encoded.data() + utf8proc_encode_char(code_point, encoded.data()));
  }
  return text;
}

std::string composed(std::string_view text) {
  if (std::ranges::all_of(text, is_visible_ascii)) return std::string(text);
  return map_unicode(text, UTF8PROC_COMPOSE);
}

std::string folded(std::string_view text) {
  return map_unicode(text,
                     UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMostCharacters = 60;
  const std::size_t shown = utf8_prefix(text, kMostCharacters);
  return fmt::format("{:?}{}", text.substr(0, shown), shown < text.size() ? "..." : "");
}

}  // namespace rollcast::io
