#pragma once

#include <rollcast/data_set.hpp>
#include <rollcast/io/array_writer.hpp>
#include <rollcast/mdp.hpp>

#include "io/npz_reader.hpp"

namespace rollcast::io {

void write_data_set(ArrayWriter& file, const Mdp& mdp, const DataSet& data);
/// Checks the file's structure, and what it says of its model. It does not check the labels.
[[nodiscard]] DataSet read_data_set(const NpzReader& file, const Mdp& mdp);

}  // namespace rollcast::io
