#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rollcast::io {

/// A word, a number or a wildcard.
struct Token {
  std::string_view text;
  std::uint64_t line;
};

/// Such as `T: listen : left 0.5 0.5`, or `states: left right`. Its texts last as long as the
/// parse.
struct Statement {
  std::string keyword;  ///< In lower case; `start include` and `start exclude` are one.
  std::uint64_t line = 0;
  std::vector<Token> indices;  ///< Of T, O and R.
  std::vector<Token> values;
};

/// Calls `visit` for each statement of a file in Cassandra's format. Refuses what is not one.
void parse_statements(const std::filesystem::path& path,
                      const std::function<void(const Statement&)>& visit);

/// Whether `name` can be written as the name of a state, an action or an observation.
[[nodiscard]] bool is_cassandra_name(std::string_view name);

}  // namespace rollcast::io
