#include "io/text.hpp"

#include <algorithm>
#include <array>
#include <locale>

#include <fmt/format.h>

namespace rollcast::io {
namespace {

constexpr std::array<std::string_view, 7> kSpaces{" ",      "\t",     "\u00A0", "\u200B",
                                                  "\u202F", "\u3000", "\uFEFF"};

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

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
  using Utf8 = std::codecvt<char32_t, char, std::mbstate_t>;
  std::mbstate_t state{};
  return std::use_facet<Utf8>(std::locale::classic())
      .length(state, text.data(), text.data() + text.size(), characters);
}

bool is_utf8(std::string_view text) {
  return std::ranges::all_of(text, is_visible_ascii) ||
         utf8_prefix(text, text.size()) == text.size();
}

std::string quote(std::string_view text) {
  constexpr std::size_t kMostCharacters = 60;
  const std::size_t shown = utf8_prefix(text, kMostCharacters);
  return fmt::format("{:?}{}", text.substr(0, shown), shown < text.size() ? "..." : "");
}

}  // namespace rollcast::io
