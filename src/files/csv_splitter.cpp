#include "files/csv_splitter.hpp"

#include <new>

#include "files/text.hpp"

namespace rollcast::io {

CsvSplitter::CsvSplitter(char delimiter) {
  // Without strictness an unclosed quote would swallow the rows up to the next one.
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
}

CsvSplitter::~CsvSplitter() { csv_free(&parser_); }

CsvSplitter::Result CsvSplitter::add_line(std::string_view line) {
  if (row_ended_) {
    row_ended_ = false;
    text_.clear();
    ends_.clear();
  }
  if (!parse(line) || !parse("\n")) return Result::kStrayQuote;
  if (!row_ended_) return Result::kInsideQuotes;

  cells_.clear();
  std::size_t begin = 0;
  for (const std::size_t end : ends_) {
    cells_.push_back(trim(std::string_view(text_).substr(begin, end - begin)));
    begin = end;
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return Result::kRow;
}

bool CsvSplitter::parse(std::string_view text) {
  const auto end_cell = [](void* cell, std::size_t size, void* splitter) {
    auto& self = *static_cast<CsvSplitter*>(splitter);
    self.text_.append(static_cast<const char*>(cell), size);
    self.ends_.push_back(self.text_.size());
  };
  const auto end_row = [](int /*terminator*/, void* splitter) {
    static_cast<CsvSplitter*>(splitter)->row_ended_ = true;
  };
  if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) == text.size()) {
    return true;
  }
  if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
  return false;
}

}  // namespace rollcast::io
