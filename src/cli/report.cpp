#include "report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>

namespace rollcast::cli {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

std::string heading(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string with_thousands(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string cell(const std::string& key, const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_integer()) return with_thousands(value.get<std::uint64_t>());
  if (value.is_null() || std::isnan(value.get<double>())) return "none";
  const double number = value.get<double>();
  if (key == "per_second" && number >= 1000) return with_thousands(std::llround(number));
  constexpr std::array kRough{"second",     "error", "gap",  "beta",
                              "unlabelled", "ratio", "rate", "size"};
  const bool rough =
      std::ranges::any_of(kRough, [&](const char* part) { return key.contains(part); });
  return fmt::format("{:.{}g}", number, rough ? 3 : 10);
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back() + '\n';
  }
  return text;
}

std::string table(const Json& records) {
  std::vector<Row> rows(1);
  for (const auto& field : records.front().items()) rows.front().push_back(heading(field.key()));
  for (const Json& record : records) {
    Row& row = rows.emplace_back();
    for (const auto& field : record.items()) row.push_back(cell(field.key(), field.value()));
  }
  return aligned(rows);
}

}  // namespace

void add_speed(Report& report, Backend backend, double seconds, std::uint64_t work) {
  report.fields.update({{"backend", to_string(backend)},
                        {"seconds", seconds},
                        {"per_second", static_cast<double>(work) / seconds}});
}

std::string digest_text(std::uint64_t digest) { return fmt::format("{:#018x}", digest); }

std::string Report::as_json() const {
  return fields.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string Report::as_text() const {
  std::string text;
  const auto add_paragraph = [&](const std::string& lines) {
    text += (text.empty() ? "" : "\n") + lines;
  };
  std::vector<Row> scalars;
  for (const auto& field : fields.items()) {
    if (field.value().is_array()) {
      add_paragraph(table(field.value()));
    } else {
      scalars.push_back({heading(field.key()), cell(field.key(), field.value())});
    }
  }
  if (!picture.empty()) add_paragraph(picture);
  if (!scalars.empty()) add_paragraph(aligned(scalars));
  return text;
}

}  // namespace rollcast::cli
