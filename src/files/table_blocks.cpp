#include <algorithm>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include <rollcast/context.hpp>

#include "files/table_reader.hpp"

// The part of TableReader that shares a file between threads.
namespace rollcast::io {

TableReader::TableReader(const TableReader& whole, std::uint64_t line, std::string text)
    : columns_(whole.columns_),
      lines_({whole.row_place_.file, line}, std::move(text)),
      header_(whole.header_),
      splitter_(header_.delimiter),
      row_place_(lines_.place()),
      is_block_(true) {}

std::string TableReader::next_block() {
  constexpr std::size_t kBlockBytes = 1U << 17;
  std::string text;
  text.reserve(kBlockBytes + 1024);
  const auto add_line = [&] {
    const auto line = lines_.next();
    if (line) text.append(*line).push_back('\n');
    return line;
  };
  while (text.size() < kBlockBytes) {
    if (!add_line()) return text;
  }
  // After an odd number of quotes, a cell goes on in the next line.
  auto quotes = text.contains('"') ? std::ranges::count(text, '"') : 0;
  while (quotes % 2 == 1 && text.size() < 3 * kMaxLineBytes) {
    const auto line = add_line();
    if (!line) break;
    quotes += std::ranges::count(*line, '"');
  }
  return text;
}

void TableReader::take_in(const TableReader& block) {
  has_rows_ = has_rows_ || block.has_rows_;
  for (const auto mark : {&TableReader::point_, &TableReader::comma_}) {
    const bool is_decimal = (this->*mark).is_decimal || (block.*mark).is_decimal;
    if ((this->*mark).doubted_line == 0) this->*mark = block.*mark;
    (this->*mark).is_decimal = is_decimal;
  }
}

void TableReader::for_each_block(unsigned threads, const Parse& parse) {
  threads = Context::cpu(threads).threads();
  std::vector<std::unique_ptr<TableReader>> coming;
  const auto fetch = [&] {
    const std::uint64_t line = lines_.place().line;
    std::string text = next_block();
    if (!text.empty()) coming.emplace_back(new TableReader(*this, line, std::move(text)));
  };
  for (unsigned i = 0; i < 16 * threads; ++i) fetch();

  while (!coming.empty()) {
    const auto blocks = std::exchange(coming, {});
    std::exception_ptr failure;
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads) if (blocks.size() > 1)
    for (const auto& block : blocks) {
      std::function<void()> take;
      std::exception_ptr error;
      try {
        take = parse(*block);
      } catch (...) {
        error = std::current_exception();
      }
#pragma omp ordered
      if (!failure) {
        try {
          if (error) std::rethrow_exception(error);
          take();
          take_in(*block);
          fetch();
        } catch (...) {
          failure = std::current_exception();
        }
      }
    }
    if (failure) std::rethrow_exception(failure);
  }
  check_whole(row_place_);
}

}  // namespace rollcast::io
