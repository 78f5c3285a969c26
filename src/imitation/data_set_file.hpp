#pragma once

#include <rollcast/data_set.hpp>
#include <rollcast/io/array_writer.hpp>
#include <rollcast/mdp.hpp>

#include "files/npz_reader.hpp"

namespace rollcast::io {

void write_data_set(ArrayWriter& file, const Mdp& mdp, const DataSet& data);
/// The trajectories or, without any, the counts.
void write_data_set_table(const std::filesystem::path& path, const Mdp& mdp, const DataSet& data);
/// Checks the file's structure, and what it says of its model. It does not check the labels.
[[nodiscard]] DataSet read_data_set(const NpzReader& file, const Mdp& mdp);

}  // namespace rollcast::io
