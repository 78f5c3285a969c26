#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

#include <rollcast/context.hpp>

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

void add_speed(Report& report, Backend backend, double seconds, std::uint64_t work);

/// As text, since many JSON readers would round a 64-bit number.
[[nodiscard]] std::string digest_text(std::uint64_t digest);

}  // namespace rollcast::cli
