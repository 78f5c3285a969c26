#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rollcast/curve.hpp>
#include <rollcast/io/array_writer.hpp>

namespace rollcast::io {

/// One row of a curve: its time, and its other columns by name.
struct CurveRow {
  std::uint32_t time = 0;
  std::vector<std::pair<std::string, double>> figures;

  CurveRow& add(std::string name, double figure);
  /// The mean, its standard error, and a quantile for each of `levels`.
  CurveRow& add(std::string_view name, const Summary& summary, std::span<const double> levels);
};

struct Curve {
  std::string agent;
  std::vector<CurveRow> rows;
};

/// A table has a row for each agent and time, and a .npz an array [agent, time] for each column.
/// `add_runs` adds what else belongs in a .npz.
void write_curves(const std::filesystem::path& path, std::string_view time_name,
                  std::span<const Curve> curves, const std::function<void(ArrayWriter&)>& add_runs);

}  // namespace rollcast::io
