#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include <rollcast/envs.hpp>
#include <rollcast/error.hpp>
#include <rollcast/io.hpp>

#include "envs/catalogue.hpp"
#include "envs/parameters.hpp"
#include "io/text.hpp"

namespace rollcast {
namespace {

/// A misspelt built-in deserves the list of built-ins, and a misspelt path "no such file".
bool means_a_file(std::string_view spec, std::string_view name) {
  std::error_code ignored;
  return name.find_first_of("./") != std::string_view::npos ||
         std::filesystem::exists(spec, ignored);
}

}  // namespace

NamedModel open_model(std::string_view spec, std::uint64_t seed) {
  const std::string_view name = spec.substr(0, spec.find(':'));
  const std::span<const envs::Entry> entries = envs::catalogue();
  const auto entry = std::ranges::find(entries, io::lower_case(name), &envs::Entry::name);
  if (entry != entries.end()) {
    try {
      const std::string_view parameters = spec.substr(std::min(name.size() + 1, spec.size()));
      return entry->open(envs::Parameters(parameters, entry->parameters), seed);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("{}: {}", entry->name, error.what()));
    }
  }
  if (means_a_file(spec, name)) return {Family(load_mdp(spec))};

  std::vector<std::string_view> names(entries.size());
  std::ranges::transform(entries, names.begin(), &envs::Entry::name);
  throw InvalidArgument(fmt::format("{} is neither a file nor a built-in; the built-ins are {}",
                                    io::quote(name), fmt::join(names, ", ")));
}

std::vector<BuiltIn> built_ins() {
  std::vector<BuiltIn> list;
  list.reserve(envs::catalogue().size());
  for (const envs::Entry& entry : envs::catalogue()) {
    list.push_back(
        {std::string(entry.name), std::string(entry.parameters), std::string(entry.summary)});
  }
  return list;
}

}  // namespace rollcast
