#include <rollcast/io.hpp>

#include "files/format.hpp"
#include "imitation/data_set_file.hpp"

namespace rollcast {

void save_data_set(const std::filesystem::path& path, const Mdp& mdp, const DataSet& data) {
  if (!io::holds_arrays(path)) return io::write_data_set_table(path, mdp, data);
  ArrayWriter file(path);
  io::write_data_set(file, mdp, data);
  file.commit();
}

DataSet load_data_set(const std::filesystem::path& path, const Mdp& mdp, bool per_step) {
  if (io::holds_arrays(path)) {
    const io::NpzReader file(path);
    if (file.has("per_step") || file.has("count_label")) return io::read_data_set(file, mdp);
  }
  return labels_of(load_log(path, {.model = mdp, .needs_rewards = false}), per_step);
}

}  // namespace rollcast
