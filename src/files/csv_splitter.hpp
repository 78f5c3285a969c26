#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <csv.h>

namespace rollcast::io {

/// Splits lines into trimmed cells with libcsv. A quoted cell may span several lines.
class CsvSplitter {
 public:
  enum class Result : std::uint8_t { kRow, kInsideQuotes, kStrayQuote };

  explicit CsvSplitter(char delimiter);
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter();

  /// After kStrayQuote the splitter is of no further use.
  Result add_line(std::string_view line);

  /// The last row's cells, without the empty ones at its end. Valid until the next line is added.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }

 private:
  bool parse(std::string_view text);

  csv_parser parser_{};
  bool row_ended_ = true;
  std::string text_;               ///< The cells, one after another.
  std::vector<std::size_t> ends_;  ///< [cell], into `text_`.
  std::vector<std::string_view> cells_;
};

}  // namespace rollcast::io
