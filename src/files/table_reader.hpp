#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/cells.hpp"
#include "files/csv_splitter.hpp"
#include "files/header.hpp"
#include "files/labels.hpp"
#include "files/line_reader.hpp"
#include "files/place.hpp"

namespace rollcast::io {

/// Streams the rows of a CSV file as people save them. A `column` is an index into the format's
/// `columns`, wherever the file has put it. Every refusal names the file and the line.
class TableReader {
 public:
  TableReader(const std::filesystem::path& path, std::span<const Column> columns);

  /// Numbers the file's other columns on from the format's, but for any without a title, such as
  /// the index that pandas writes. Returns how many there are in all.
  std::size_t take_other_columns();

  /// Moves to the next row with data. Some checks come only at the end, so read until it is false.
  [[nodiscard]] bool next_row();

  /// Reads all rows, on up to `threads` threads. `parse` goes through the rows of one block, and
  /// returns what to do with them. That is then done for one block after another.
  using Parse = std::function<std::function<void()>(TableReader& block)>;
  void for_each_block(unsigned threads, const Parse& parse);

  /// The rows of the whole file, if it goes on as it has for these.
  [[nodiscard]] std::uint64_t foresee(std::uint64_t rows) const {
    return static_cast<std::uint64_t>(static_cast<double>(rows) / lines_.share_read());
  }

  [[nodiscard]] Place place() const { return row_place_; }
  [[nodiscard]] bool has(std::size_t column) const {
    return header_.positions[column] != Header::kAbsent;
  }
  /// Whether the cell is empty or the column absent.
  [[nodiscard]] bool blank(std::size_t column) const { return text(column).empty(); }

  /// These refuse a blank cell. A name is valid until the next row.
  [[nodiscard]] std::string_view name(std::size_t column) const;
  [[nodiscard]] double number(std::size_t column);
  [[nodiscard]] double probability(std::size_t column);
  /// A number that is never in the thousands. The caller checks its range.
  [[nodiscard]] double fraction(std::size_t column);
  [[nodiscard]] bool flag(std::size_t column) const;
  [[nodiscard]] std::uint32_t index(std::size_t column) const;
  /// The id of one of a model's `labels`.
  [[nodiscard]] std::uint32_t one_of(std::size_t column, const Labels& labels) const;

 private:
  /// What the file shows of '.' or ',' in numbers.
  struct Mark {
    bool is_decimal = false;         ///< Some number can only be read with it as the decimal mark.
    std::uint64_t doubted_line = 0;  ///< The first number in which it may set off thousands.
    std::string doubted_text;
  };

  /// For a block of the rows of `whole`, after line `line`.
  TableReader(const TableReader& whole, std::uint64_t line, std::string text);
  /// Whole rows, about as many as stay in the cache; empty at the end.
  [[nodiscard]] std::string next_block();
  void take_in(const TableReader& block);
  void check_whole(Place last) const;

  [[nodiscard]] bool split_row();
  [[nodiscard]] bool row_has_data() const;
  [[nodiscard]] std::string_view text(std::size_t column) const;
  void note_mark(const Number& number, std::size_t column);
  void check_mark(const Mark& mark, const Mark& other, bool is_usual) const;
  [[noreturn]] void refuse_cell(std::size_t column, std::string_view expected) const;

  std::vector<Column> columns_;
  LineReader lines_;
  Header header_;
  CsvSplitter splitter_;
  Place row_place_;
  bool is_block_ = false;
  bool has_rows_ = false;
  Mark point_;
  Mark comma_;
};

}  // namespace rollcast::io
