#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/io/array_writer.hpp>
#include <rollcast/io/table_writer.hpp>
#include <rollcast/mdp.hpp>

#include "files/place.hpp"

namespace rollcast::io {

/// A CSV table or a .npz, by its extension, for results from the chunks of one family.
class ChunkedFile {
 public:
  /// A `numbered` file says which instance each result is of. So does one whose first chunk is
  /// anything but instance 0 alone.
  ChunkedFile(const std::filesystem::path& path, bool numbered);

  /// Refuses a chunk that is unlike the first. With the first, it saves the names to a .npz and
  /// returns true.
  bool admit(const Mdp& chunk);
  void commit();

  [[nodiscard]] bool numbered() const { return numbered_; }
  [[nodiscard]] Place place() const { return {&path_}; }
  /// One of these is null.
  [[nodiscard]] TableWriter* table() { return table_ ? &*table_ : nullptr; }
  [[nodiscard]] ArrayWriter* arrays() { return arrays_ ? &*arrays_ : nullptr; }

 private:
  std::filesystem::path path_;
  bool numbered_;
  std::optional<TableWriter> table_;
  std::optional<ArrayWriter> arrays_;
  std::optional<detail::ModelInfo> first_;
};

/// Whether the instances of `mdp` need their numbers, to be told apart or found in their family.
[[nodiscard]] inline bool is_of_several(const Mdp& mdp) {
  return mdp.instances() > 1 || mdp.first_instance() > 0;
}

/// Whether two models have the same states, actions and observations, as a family's chunks do.
[[nodiscard]] bool are_alike(const detail::ModelInfo& one, const detail::ModelInfo& other);

/// Adds `state_names`, `action_names` and `observation_names`, which are empty without any.
void add_names(ArrayWriter& arrays, const Mdp& mdp);

/// Appends to the array `instance`.
void append_instance_numbers(ArrayWriter& arrays, const Mdp& mdp);

}  // namespace rollcast::io
