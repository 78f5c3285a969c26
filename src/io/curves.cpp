#include "io/curves.hpp"

#include <map>

#include <fmt/format.h>

#include <rollcast/io/table_writer.hpp>

#include "files/format.hpp"

namespace rollcast::io {
namespace {

void write_arrays(ArrayWriter& file, std::string_view time_name, std::span<const Curve> curves) {
  std::vector<std::string> agents;
  for (const auto& [agent, rows] : curves) {
    agents.push_back(agent);
    std::vector<std::uint32_t> times;
    std::map<std::string, std::vector<double>> columns;
    for (const CurveRow& row : rows) {
      times.push_back(row.time);
      for (const auto& [name, figure] : row.figures) columns[name].push_back(figure);
    }
    file.append(time_name, times, {times.size()});
    for (const auto& [name, figures] : columns) file.append(name, figures, {times.size()});
  }
  file.add_names("agent", Names(std::move(agents)));
}

}  // namespace

CurveRow& CurveRow::add(std::string name, double figure) {
  figures.emplace_back(std::move(name), figure);
  return *this;
}

CurveRow& CurveRow::add(std::string_view name, const Summary& summary,
                        std::span<const double> levels) {
  add(std::string(name), summary.mean)
      .add(fmt::format("{}_standard_error", name), summary.standard_error);
  for (std::size_t i = 0; i < levels.size(); ++i)
    add(fmt::format("{}_q{:g}", name, 100 * levels[i]), summary.quantiles[i]);
  return *this;
}

void write_curves(const std::filesystem::path& path, std::string_view time_name,
                  std::span<const Curve> curves,
                  const std::function<void(ArrayWriter&)>& add_runs) {
  if (holds_arrays(path)) {
    ArrayWriter file(path);
    write_arrays(file, time_name, curves);
    add_runs(file);
    return file.commit();
  }
  TableWriter table(path);
  table.cell("agent").cell(time_name);
  if (!curves.empty()) {
    for (const auto& figure : curves.front().rows.at(0).figures) table.cell(figure.first);
  }
  table.end_row();
  for (const auto& [agent, rows] : curves) {
    for (const CurveRow& row : rows) {
      table.cell(agent).cell(row.time);
      for (const auto& figure : row.figures) table.cell(figure.second);
      table.end_row();
    }
  }
  table.commit();
}

}  // namespace rollcast::io
