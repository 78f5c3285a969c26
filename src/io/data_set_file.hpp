#pragma once

#include <rollcast/data_set.hpp>
#include <rollcast/io/array_writer.hpp>

#include "io/npz_reader.hpp"

namespace rollcast::io {

void write_data_set(ArrayWriter& file, const DataSet& data);
/// Knows no model, so it checks only the file's structure.
[[nodiscard]] DataSet read_data_set(const NpzReader& file);

}  // namespace rollcast::io
