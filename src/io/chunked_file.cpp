#include "io/chunked_file.hpp"

#include <numeric>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include <rollcast/io.hpp>

#include "files/format.hpp"
#include "files/output_file.hpp"

namespace rollcast::io {

ChunkedFile::ChunkedFile(const std::filesystem::path& path, bool numbered)
    : path_(path), numbered_(numbered) {
  if (holds_arrays(path)) {
    arrays_.emplace(path);
  } else {
    table_.emplace(path);
  }
}

bool ChunkedFile::admit(const Mdp& chunk) {
  if (!first_) {
    if (arrays_) add_names(*arrays_, chunk);
    numbered_ = numbered_ || is_of_several(chunk);
    first_ = chunk.data().info();
    return true;
  }
  if (!are_alike(chunk.data().info(), *first_)) {
    place().refuse("a chunk has other states, actions or observations than the first");
  }
  if (!numbered_ && is_of_several(chunk)) {
    place().refuse(
        "the file was begun for one instance, and more have come; give the writer their number");
  }
  return false;
}

void ChunkedFile::commit() {
  if (!first_) place().refuse("no model was given to the writer");
  if (table_) table_->commit();
  if (arrays_) arrays_->commit();
}

bool are_alike(const detail::ModelInfo& one, const detail::ModelInfo& other) {
  const auto fields = [](const detail::ModelInfo& info) {
    return std::tie(info.shape.states, info.shape.actions, info.shape.observations,
                    info.state_names, info.action_names, info.observation_names);
  };
  return fields(one) == fields(other);
}

void add_names(ArrayWriter& arrays, const Mdp& mdp) {
  arrays.add_names("state_names", mdp.state_names());
  arrays.add_names("action_names", mdp.action_names());
  arrays.add_names("observation_names", mdp.observation_names());
}

void append_instance_numbers(ArrayWriter& arrays, const Mdp& mdp) {
  std::vector<std::uint64_t> numbers(mdp.instances());
  std::ranges::iota(numbers, mdp.first_instance());
  arrays.append("instance", numbers);
}

}  // namespace rollcast::io

void rollcast::check_can_save_table(const std::filesystem::path& path) {
  io::holds_arrays(path);
  io::check_writable(path);
}
