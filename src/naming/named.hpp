#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/built_in.hpp>
#include <rollcast/error.hpp>

#include "files/text.hpp"
#include "naming/parameters.hpp"

// Looks up `name:key=value,key=value` in a list of things that have names.
namespace rollcast::naming {

template <class Made, class... Extra>
struct Named {
  std::string_view name;
  std::string_view parameters;  ///< The usage that Parameters takes.
  std::string_view summary;
  Made (*open)(const Parameters& given, Extra... extra);
};

inline std::string_view name_in(std::string_view spec) { return spec.substr(0, spec.find(':')); }

/// Empty if no entry has the name. Refusals start with it.
template <class Entries, class... Extra>
auto open_named(const Entries& entries, std::string_view spec, Extra... extra)
    -> std::optional<decltype(entries[0].open({"", ""}, extra...))> {
  const std::string name = io::lower_case(name_in(spec));
  for (const auto& entry : entries) {
    if (entry.name != name) continue;
    try {
      return entry.open(
          Parameters(spec.substr(std::min(name.size() + 1, spec.size())), entry.parameters),
          extra...);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("{}: {}", name, error.what()));
    }
  }
  return std::nullopt;
}

template <class Entries>
std::string names_of(const Entries& entries) {
  const auto name_of = [](const auto& entry) { return entry.name; };
  return fmt::to_string(fmt::join(entries | std::views::transform(name_of), ", "));
}

/// Refuses a name that no entry has, as one of this `kind`.
template <class Made, std::size_t kCount>
Made open_one_of(const std::array<Named<Made>, kCount>& entries, std::string_view kind,
                 std::string_view spec) {
  if (auto made = open_named(entries, spec)) return *std::move(made);
  throw InvalidArgument(
      fmt::format("the {} is {}; expected {}", kind, io::quote(name_in(spec)), names_of(entries)));
}

template <class Entries>
std::vector<BuiltIn> list_of(const Entries& entries) {
  std::vector<BuiltIn> list;
  list.reserve(entries.size());
  for (const auto& entry : entries) {
    list.push_back(
        {std::string(entry.name), std::string(entry.parameters), std::string(entry.summary)});
  }
  return list;
}

}  // namespace rollcast::naming
