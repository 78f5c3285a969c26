#include "files/header.hpp"

#include <algorithm>
#include <locale>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "files/cells.hpp"
#include "files/csv_splitter.hpp"
#include "files/text.hpp"

namespace rollcast::io {
namespace {

constexpr std::size_t kMaxTitleLines = 100;
constexpr std::string_view kDelimiters = ",;\t|";

/// "Next State", "next-state" and "nextState" all become "nextstate".
std::string simplify(std::string_view title) {
  std::string simple = folded(title);
  std::erase_if(simple, [](char c) {
    return std::ispunct(c, std::locale::classic()) || std::isspace(c, std::locale::classic());
  });
  return simple;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

bool resembles(std::string_view title, const Column& column) {
  const std::string simple = simplify(title);
  const std::string name = simplify(column.name);
  const std::size_t typos = name.size() > 5 ? 2 : 1;
  return simple.contains(name) || std::ranges::is_permutation(simple, name) ||
         edit_distance(simple, name) <= typos ||
         std::ranges::contains(split(column.mistaken_names, ' '), simple);
}

/// `line` as a header with this delimiter, however poorly it fits.
Header match(std::string_view line, char delimiter, std::span<const Column> columns) {
  Header header{.delimiter = delimiter};
  CsvSplitter splitter(delimiter);
  if (splitter.add_line(line) == CsvSplitter::Result::kRow) {
    header.titles.assign(splitter.cells().begin(), splitter.cells().end());
  }
  for (const Column& column : columns) {
    auto title = std::ranges::find(header.titles, simplify(column.name), simplify);
    if (title == header.titles.end() && !column.synonym.empty())
      title = std::ranges::find(header.titles, column.synonym, simplify);
    header.positions.push_back(title == header.titles.end() ? Header::kAbsent
                                                            : title - header.titles.begin());
  }
  return header;
}

std::size_t count_found(const Header& header) {
  return header.positions.size() - std::ranges::count(header.positions, Header::kAbsent);
}

std::vector<std::string_view> missing_names(const Header& header, std::span<const Column> columns) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].required && header.positions[i] == Header::kAbsent) {
      names.push_back(columns[i].name);
    }
  }
  return names;
}

/// Refuses an extra column that repeats one of `columns`, or seems meant for an absent one.
void check_extra_titles(const Header& header, std::span<const Column> columns, Place place) {
  for (std::size_t position = 0; position < header.titles.size(); ++position) {
    if (std::ranges::contains(header.positions, position)) continue;
    const std::string& title = header.titles[position];
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view name = columns[i].name;
      if (simplify(title) == simplify(name)) {
        place.refuse(fmt::format("the header has two columns named \"{}\"", name));
      }
      if (header.positions[i] == Header::kAbsent && !columns[i].quiet &&
          resembles(title, columns[i])) {
        place.refuse(fmt::format(
            "the header has {} but no \"{}\"; rename that column if it is meant, or remove it",
            quote(title), name));
      }
    }
  }
}

/// Refuses to skip data as a title, as when sorting a sheet has moved its header down.
void check_no_data(const std::vector<std::string>& lines_above, char delimiter, Place header) {
  for (std::size_t i = 0; i < lines_above.size(); ++i) {
    constexpr std::size_t kLeastCellsOfData = 4;
    const std::vector<std::string_view> cells = split(lines_above[i], delimiter);
    const auto is_number = [](std::string_view cell) { return parse_number(cell).has_value(); };
    if (cells.size() >= kLeastCellsOfData && !cells.front().starts_with('#') &&
        std::ranges::any_of(cells, is_number)) {
      Place{header.file, i + 1}.refuse(fmt::format(
          "this looks like data, but the header is on line {}; expected the header first",
          header.line));
    }
  }
}

}  // namespace

Header read_header(LineReader& lines, std::span<const Column> columns) {
  const Header no_header = match("", ',', columns);
  Header closest = no_header;
  Place closest_place = lines.place();
  std::vector<std::string> lines_above;
  while (lines_above.size() <= kMaxTitleLines) {
    const auto line = lines.next();
    if (!line) break;
    for (const char delimiter : kDelimiters) {
      Header header = match(*line, delimiter, columns);
      if (missing_names(header, columns).empty()) {
        check_extra_titles(header, columns, lines.place());
        check_no_data(lines_above, delimiter, lines.place());
        return header;
      }
      if (count_found(header) > count_found(closest)) {
        closest = std::move(header);
        closest_place = lines.place();
      }
    }
    lines_above.emplace_back(*line);
  }

  if (count_found(closest) > 0) {
    check_extra_titles(closest, columns, closest_place);
    closest_place.refuse(fmt::format("the header has no column \"{}\"",
                                     fmt::join(missing_names(closest, columns), "\" or \"")));
  }
  closest_place.refuse(fmt::format(
      "{}; expected a line that names the columns {}, between commas, semicolons or tabs",
      lines_above.empty() ? "the file is empty" : "there is no header",
      fmt::join(missing_names(no_header, columns), ", ")));
}

}  // namespace rollcast::io
