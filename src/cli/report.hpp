#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace rollcast::cli {

/// The results of a command.
struct Report {
  /// Numbers, text, and lists of records that share their keys.
  nlohmann::ordered_json fields = nlohmann::ordered_json::object();
  /// Shown to people only, between the lists and the other fields.
  std::string picture;

  [[nodiscard]] std::string as_json() const;
  [[nodiscard]] std::string as_text() const;
};

}  // namespace rollcast::cli
