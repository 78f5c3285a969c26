#include "naming/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/error.hpp>

#include "files/cells.hpp"
#include "files/text.hpp"

namespace rollcast::naming {
namespace {

std::string key_of(std::string_view pair) {
  return io::lower_case(io::trim(pair.substr(0, pair.find('='))));
}

/// Reads 1e6 as well, and seeds past 2^63.
std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t digits = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), digits);
  if (error == std::errc{} && end == text.end()) return digits;
  const auto number = io::parse_number(text);
  if (!number || number->ambiguous) return std::nullopt;
  const double value = number->value;
  if (value < 0 || value >= 0x1p53 || value != std::floor(value)) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

}  // namespace

Parameters::Parameters(std::string_view text, std::string_view usage) {
  for (const std::string_view pair : io::split(text, ',')) {
    const auto refuse = [&](std::string_view cause) {
      throw InvalidArgument(fmt::format("{} {}; the parameters are {}", io::quote(key_of(pair)),
                                        cause, usage.empty() ? "none" : usage));
    };
    const std::string key = key_of(pair);
    if (!std::ranges::contains(io::split(usage, ','), key, key_of)) refuse("is not a parameter");
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos || equals + 1 == pair.size()) refuse("has no value");
    if (!values_.emplace(key, io::trim(pair.substr(equals + 1))).second) refuse("is given twice");
  }
}

std::optional<std::string_view> Parameters::text(std::string_view key) const {
  const auto entry = values_.find(key);
  if (entry == values_.end()) return std::nullopt;
  return entry->second;
}

bool Parameters::flag(std::string_view key, bool otherwise) const {
  const auto value = text(key);
  if (!value) return otherwise;
  if (const auto flag = io::parse_flag(*value)) return *flag;
  throw InvalidArgument(fmt::format("{} is {}; expected true or false", key, io::quote(*value)));
}

std::optional<std::uint64_t> Parameters::whole_up_to(std::string_view key,
                                                     std::uint64_t most) const {
  const auto value = text(key);
  if (!value) return std::nullopt;
  if (const auto number = parse_whole(*value); number && *number <= most) return number;
  throw InvalidArgument(
      fmt::format("{} is {}; expected a whole number up to {}, with no sign or separator", key,
                  io::quote(*value), most));
}

std::string_view Parameters::choice(std::string_view key,
                                    std::initializer_list<std::string_view> values,
                                    std::string_view hint) const {
  const std::string_view value = text(key).value_or(*values.begin());
  if (std::ranges::contains(values, value)) return value;
  throw InvalidArgument(fmt::format("{} is {}; expected {}{}", key, io::quote(value),
                                    fmt::join(values, " or "), hint));
}

std::optional<double> Parameters::number(std::string_view key) const {
  const auto value = text(key);
  if (!value) return std::nullopt;
  if (const auto number = io::parse_number(*value)) return number->value;
  throw InvalidArgument(fmt::format("{} is {}; expected a number", key, io::quote(*value)));
}

void Parameters::check_absent(std::initializer_list<std::string_view> keys,
                              std::string_view needs) const {
  for (const std::string_view key : keys) {
    if (text(key))
      throw InvalidArgument(fmt::format("{} is given; expected it only with {}", key, needs));
  }
}

void Parameters::check_at_most_one(std::initializer_list<std::string_view> keys) const {
  if (std::ranges::count_if(keys, [&](std::string_view key) { return values_.contains(key); }) >
      1) {
    throw InvalidArgument(fmt::format("expected only one of {}", fmt::join(keys, ", ")));
  }
}

}  // namespace rollcast::naming
