#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rollcast::io {

/// Without the spaces at either end, the non-breaking and invisible ones of pasted text included.
[[nodiscard]] std::string_view trim(std::string_view text);

/// These change only ASCII letters.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string upper_case(std::string_view text);

/// The trimmed parts between each `separator`. Empty parts are left out.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// The length of the longest prefix that is valid UTF-8 and has at most `characters` characters.
[[nodiscard]] std::size_t utf8_prefix(std::string_view text, std::size_t characters);

[[nodiscard]] bool is_utf8(std::string_view text);

/// Between UTF-8 and code points. @throws InvalidArgument if the text is not valid.
[[nodiscard]] std::u32string to_code_points(std::string_view text);
[[nodiscard]] std::string to_utf8(std::u32string_view code_points);

/// Unicode's NFC, in which an accent is the same whether it came with its letter or after it.
[[nodiscard]] std::string composed(std::string_view text);

/// As `composed`, in lower case, and with plain forms for wide characters and special spaces.
[[nodiscard]] std::string folded(std::string_view text);

/// A user's text for a message: in quotes, escaped, and cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace rollcast::io
