#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <fmt/format.h>

#include <rollcast/io/array_writer.hpp>

#include "files/npz_reader.hpp"

// Keeps a list of structs in a .npz, as an array for each field. `columns(row, visit)` calls
// visit(name, field) for each field of a row.
namespace rollcast::io {

/// Readers pass integers through float64.
inline constexpr std::uint64_t kLargestExact = std::uint64_t{1} << 53;

/// A bool is read as a byte.
template <class T>
auto read_list(const NpzReader& file, std::string_view name) {
  NpyReader array = file.open(name);
  if constexpr (std::is_floating_point_v<T>) {
    return array.list<T>();
  } else {
    if (array.shape().size() != 1) array.refuse_shape("one axis");
    std::vector<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>> list;
    array.for_each_integer(std::min<std::uint64_t>(std::numeric_limits<T>::max(), kLargestExact),
                           [&](std::uint64_t number) { list.push_back(static_cast<T>(number)); });
    return list;
  }
}

/// The field of `row` that lies where `field` does in `sample`.
template <class Row, class Sample, class T>
auto& same_field(Row& row, const Sample& sample, const T& field) {
  using Byte = std::conditional_t<std::is_const_v<Row>, const char, char>;
  using Field = std::conditional_t<std::is_const_v<Row>, const T, T>;
  const auto offset =
      reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample);
  return *reinterpret_cast<Field*>(reinterpret_cast<Byte*>(&row) + offset);
}

template <class Row, class Columns>
void write_columns(ArrayWriter& file, const std::string& prefix, const std::vector<Row>& rows,
                   const Columns& columns) {
  const Row sample{};
  columns(sample, [&]<class T>(const char* name, const T& field) {
    constexpr bool kIsFlag = std::is_same_v<T, bool>;
    std::vector<std::conditional_t<kIsFlag, std::uint8_t, T>> list;
    list.reserve(rows.size());
    for (const Row& row : rows) list.push_back(same_field(row, sample, field));
    if constexpr (kIsFlag) {
      file.append_flags(prefix + name, list);
    } else {
      file.append(prefix + name, list);
    }
  });
}

template <class Row, class Columns>
std::vector<Row> read_columns(const NpzReader& file, const std::string& prefix,
                              const Columns& columns) {
  const Row sample{};
  std::vector<Row> rows;
  bool first = true;
  columns(sample, [&]<class T>(const char* name, const T& field) {
    const NpyReader array = file.open(prefix + name);
    if (array.shape().size() != 1 || (!first && array.shape()[0] != rows.size())) {
      array.refuse_shape(first ? "one axis" : fmt::format("({},)", rows.size()));
    }
    file.place().require_memory(static_cast<double>(array.shape()[0]) * sizeof(Row), "its rows");
    const auto list = read_list<T>(file, prefix + name);
    rows.resize(list.size());
    for (std::size_t i = 0; i < list.size(); ++i)
      same_field(rows[i], sample, field) = static_cast<T>(list[i]);
    first = false;
  });
  return rows;
}

}  // namespace rollcast::io
