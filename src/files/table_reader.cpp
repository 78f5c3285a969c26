#include "files/table_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "files/format.hpp"
#include "files/text.hpp"
#include "model/distribution.hpp"

namespace rollcast::io {
namespace {

constexpr std::string_view kProbability = "a number from 0 to 1, such as 0.25, 1/4 or 25%";

LineReader open_table(const std::filesystem::path& path) {
  format_of(path, {Format::kCsv, Format::kTsv});  // Refuses the extensions of other formats.
  return LineReader(path);
}

}  // namespace

TableReader::TableReader(const std::filesystem::path& path, std::span<const Column> columns)
    : columns_(columns.begin(), columns.end()),
      lines_(open_table(path)),
      header_(read_header(lines_, columns)),
      splitter_(header_.delimiter),
      row_place_(lines_.place()) {}

std::size_t TableReader::take_other_columns() {
  const std::vector<std::size_t> taken = header_.positions;
  for (std::size_t position = 0; position < header_.titles.size(); ++position) {
    if (header_.titles[position].empty() || std::ranges::contains(taken, position)) continue;
    columns_.push_back({header_.titles[position]});
    header_.positions.push_back(position);
  }
  return columns_.size();
}

bool TableReader::next_row() {
  const Place previous = row_place_;
  while (split_row()) {
    if (!row_has_data()) continue;
    if (splitter_.cells().size() > header_.titles.size()) {
      row_place_.refuse(fmt::format(
          "the row has {} cells, and the header {}; a cell that contains {:?} must be in quotes",
          splitter_.cells().size(), header_.titles.size(), header_.delimiter));
    }
    has_rows_ = true;
    return true;
  }
  if (!is_block_) check_whole(previous);
  return false;
}

void TableReader::check_whole(Place last) const {
  if (!has_rows_) last.refuse("no rows follow the header");
  // Semicolons come from the countries where 1.234 is over a thousand.
  check_mark(point_, comma_, header_.delimiter != ';');
  check_mark(comma_, point_, false);
}

bool TableReader::split_row() {
  auto line = lines_.next();
  if (!line) return false;
  row_place_ = lines_.place();
  for (std::size_t bytes = 0; line && bytes <= kMaxLineBytes; line = lines_.next()) {
    const CsvSplitter::Result result = splitter_.add_line(*line);
    if (result == CsvSplitter::Result::kRow) return true;
    if (result == CsvSplitter::Result::kStrayQuote) {
      row_place_.refuse(
          R"(a quote is out of place; expected quotes around a whole cell, and "" within it)");
    }
    bytes += line->size() + 1;
  }
  row_place_.refuse("a quote is never closed");
}

bool TableReader::row_has_data() const {
  const auto& cells = splitter_.cells();
  const bool is_comment = cells.size() == 1 && cells.front().starts_with('#');
  // Joining files repeats the header.
  return !cells.empty() && !is_comment && !std::ranges::equal(cells, header_.titles);
}

std::string_view TableReader::text(std::size_t column) const {
  const std::size_t position = header_.positions[column];
  return position < splitter_.cells().size() ? splitter_.cells()[position] : std::string_view{};
}

std::string_view TableReader::name(std::size_t column) const {
  const std::string_view cell = text(column);
  if (cell.empty()) refuse_cell(column, "a name or a number");
  if (!is_utf8(cell)) {
    row_place_.refuse(
        fmt::format("{} is not valid UTF-8; save the file as UTF-8", columns_[column].name));
  }
  return without_guard(cell);
}

double TableReader::number(std::size_t column) {
  const auto number = parse_number(without_guard(text(column)));
  if (!number) refuse_cell(column, "a finite number, such as -1.5, 1/3 or 25%");
  note_mark(*number, column);
  return number->value;
}

double TableReader::probability(std::size_t column) {
  const double value = fraction(column);
  if (value < 0 || value > 1 + model::kSumTolerance) refuse_cell(column, kProbability);
  return value;
}

double TableReader::fraction(std::size_t column) {
  auto number = parse_number(text(column));
  if (!number) refuse_cell(column, kProbability);
  number->ambiguous = false;
  note_mark(*number, column);
  return number->value;
}

bool TableReader::flag(std::size_t column) const {
  const auto flag = parse_flag(text(column));
  if (!flag) refuse_cell(column, "0, 1, true or false");
  return *flag;
}

std::uint32_t TableReader::index(std::size_t column) const {
  const auto index = parse_integer(text(column));
  if (!index || *index < 0 || !std::in_range<std::int32_t>(*index)) {
    refuse_cell(column, "a whole number from 0 to 2147483647");
  }
  return static_cast<std::uint32_t>(*index);
}

std::uint32_t TableReader::one_of(std::size_t column, const Labels& labels) const {
  const std::string_view label = name(column);
  if (const auto id = labels.find(label)) return *id;

  constexpr std::uint32_t kMostListed = 8;
  std::string known = labels[0];
  for (std::uint32_t id = 1; id < std::min(labels.size(), kMostListed); ++id) {
    known += ", " + labels[id];
  }
  if (labels.size() > kMostListed) known += ", ..., " + labels[labels.size() - 1];
  row_place_.refuse(
      fmt::format("the model has no {} {}; it has {}", columns_[column].name, quote(label), known));
}

void TableReader::note_mark(const Number& number, std::size_t column) {
  if (number.decimal_mark == 0) return;
  Mark& mark = number.decimal_mark == '.' ? point_ : comma_;
  if (!number.ambiguous) {
    mark.is_decimal = true;
  } else if (mark.doubted_line == 0) {
    mark.doubted_line = row_place_.line;
    mark.doubted_text = fmt::format("{} is {}", columns_[column].name, quote(text(column)));
  }
}

void TableReader::check_mark(const Mark& mark, const Mark& other, bool is_usual) const {
  if (mark.doubted_line == 0 || ((mark.is_decimal || is_usual) && !other.is_decimal)) return;
  Place{row_place_.file, mark.doubted_line}.refuse(
      mark.doubted_text +
      ", which may be thousands or decimals; remove the separator, or add a fourth decimal");
}

void TableReader::refuse_cell(std::size_t column, std::string_view expected) const {
  row_place_.refuse(fmt::format("{} is {}; expected {}", columns_[column].name,
                                blank(column) ? "empty" : quote(text(column)), expected));
}

}  // namespace rollcast::io
