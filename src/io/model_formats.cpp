#include "io/model_formats.hpp"

#include <limits>

#include <rollcast/io.hpp>

#include "files/format.hpp"

namespace rollcast {
namespace {

using enum io::Format;

io::Format format_of_model(const std::filesystem::path& path) {
  return io::format_of(path, {kCsv, kTsv, kNpz, kCassandra});
}

}  // namespace

Mdp load_mdp(const std::filesystem::path& path, const LoadOptions& options) {
  const io::Format format = format_of_model(path);
  if (format == kCassandra) return io::load_cassandra_model(path);
  if (format != kNpz) return io::load_csv_model(path, options.threads);
  const io::NpzReader file(path);
  return file.has("row_begin") ? io::load_listed_model(file)
                               : io::load_dense_model(file, options.actions_first);
}

void save_mdp(const std::filesystem::path& path, const Mdp& mdp) {
  const io::Format format = format_of_model(path);
  if (format == kCassandra) return io::save_cassandra_model(path, mdp);
  if (format == kNpz) return io::save_listed_model(path, mdp);
  io::save_csv_model(path, mdp);
}

Mdp io::with_settings_of(const NpzReader& file, Mdp mdp) {
  if (file.has("horizon")) {
    const auto steps = static_cast<std::uint32_t>(
        file.open("horizon").integer(std::numeric_limits<std::uint32_t>::max()));
    if (steps > 0) mdp = file.place().blame([&] { return mdp.with_horizon(steps); });
  }
  if (file.has("discount")) {
    const double discount = file.open("discount").number();
    mdp = file.place().blame([&] { return mdp.with_discount(discount); });
  }
  return mdp;
}

}  // namespace rollcast
