#include "files/npz_reader.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <zip.h>

#include <rollcast/error.hpp>
#include <rollcast/io/array_writer.hpp>

#include "files/text.hpp"

namespace rollcast::io {
namespace {

/// So that it is not blamed on the file.
void check_had_memory(int code) {
  if (code == ZIP_ER_MEMORY) throw std::bad_alloc();
}

class MemberSource : public ByteSource {
 public:
  explicit MemberSource(zip_file_t* file) : file_(file, zip_fclose) {}

  std::size_t read(std::span<char> bytes) override {
    const zip_int64_t count = zip_fread(file_.get(), bytes.data(), bytes.size());
    if (count < 0) {
      check_had_memory(zip_error_code_zip(zip_file_get_error(file_.get())));
      throw InvalidArgument(
          fmt::format("the archive is damaged: {}", zip_file_strerror(file_.get())));
    }
    return count;
  }

 private:
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
};

std::string message_of(int code) {
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  std::string message = zip_error_strerror(&error);
  zip_error_fini(&error);
  return message;
}

std::string list_of(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
    list += (i > 0 ? ", " : "") + quote(names[i]);
  }
  return names.empty() ? "none" : list + (names.size() > kMostListed ? ", ..." : "");
}

}  // namespace

NpzReader::NpzReader(std::filesystem::path path)
    : path_(std::move(path)), archive_(nullptr, zip_discard) {
  size_ = place().file_size();
  int code = 0;
  archive_.reset(zip_open(path_.c_str(), ZIP_RDONLY | ZIP_CHECKCONS, &code));
  if (!archive_) {
    check_had_memory(code);
    place().refuse(fmt::format("cannot be opened: {}; expected a whole archive from numpy.savez",
                               message_of(code)));
  }
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* const given = zip_get_name(archive_.get(), i, 0);
    std::string_view name = given != nullptr ? given : "";
    if (name.ends_with(".npy")) name.remove_suffix(4);
    names_.emplace_back(name);
  }
  if (!has("format_version")) return;
  const auto version = open("format_version").integer(std::numeric_limits<std::uint32_t>::max());
  if (version > kFormatVersion) {
    place().refuse(fmt::format("format_version is {}; this rollcast reads up to {}, so upgrade it",
                               version, kFormatVersion));
  }
}

bool NpzReader::has(std::string_view name) const { return std::ranges::contains(names_, name); }

void NpzReader::check_not_misnamed(std::string_view name, std::string_view mistaken) const {
  if (has(name)) return;
  const std::vector<std::string_view> others = split(mistaken, ' ');
  for (const std::string& given : names_) {
    if (lower_case(given) != name && !std::ranges::contains(others, lower_case(given))) continue;
    place().refuse(fmt::format("there is an array {} and no array {}; rename or remove it",
                               quote(given), name));
  }
}

Names NpzReader::names_in(std::string_view name) const {
  if (!has(name)) return {};
  NpyReader array = open(name);
  return array.names(static_cast<std::uint32_t>(element_count(array.shape()).value_or(0)));
}

NpyReader NpzReader::open(std::string_view name) const {
  if (!has(name)) {
    place().refuse(fmt::format("there is no array {}; the file has {}", name, list_of(names_)));
  }
  const auto index = std::ranges::find(names_, name) - names_.begin();
  zip_stat_t stat{};
  zip_file_t* const file = zip_stat_index(archive_.get(), index, 0, &stat) == 0
                               ? zip_fopen_index(archive_.get(), index, 0)
                               : nullptr;
  if (file == nullptr) {
    check_had_memory(zip_error_code_zip(zip_get_error(archive_.get())));
    place().refuse(
        fmt::format("the array {} cannot be read: {}", name, zip_strerror(archive_.get())));
  }
  const bool stored = stat.comp_method == ZIP_CM_STORE;
  auto source = std::make_unique<MemberSource>(file);

  constexpr std::uint64_t kBestDeflateRatio = 1032;
  if (!stored && stat.comp_method != ZIP_CM_DEFLATE) {
    place().refuse(
        fmt::format("the array {} has zip's compression method {}; expected deflate or none", name,
                    stat.comp_method));
  }
  if (stat.comp_size > size_ || stat.size / (stored ? 1 : kBestDeflateRatio) > stat.comp_size) {
    place().refuse(fmt::format("the array {} claims {} bytes, which the archive cannot hold", name,
                               stat.size));
  }
  return {fmt::format("{}, array {}", path_.string(), name), std::move(source), stat.size};
}

}  // namespace rollcast::io
