#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/envs.hpp>
#include <rollcast/error.hpp>
#include <rollcast/io.hpp>

#include "envs/catalogue.hpp"
#include "files/text.hpp"

namespace rollcast {
namespace {

/// A misspelt built-in deserves the list of built-ins, and a misspelt path "no such file".
bool means_a_file(std::string_view spec, std::string_view name) {
  std::error_code ignored;
  return name.find_first_of("./") != std::string_view::npos ||
         std::filesystem::exists(spec, ignored);
}

}  // namespace

NamedModel open_model(std::string_view spec, std::uint64_t seed, const LoadOptions& options) {
  if (auto model = naming::open_named(envs::catalogue(), spec, seed)) return *std::move(model);
  const std::string_view name = naming::name_in(spec);
  if (means_a_file(spec, name)) return {Family(load_mdp(spec, options))};
  throw InvalidArgument(fmt::format("{} is neither a file nor a built-in; the built-ins are {}",
                                    io::quote(name), naming::names_of(envs::catalogue())));
}

std::vector<BuiltIn> built_ins() { return naming::list_of(envs::catalogue()); }

}  // namespace rollcast
