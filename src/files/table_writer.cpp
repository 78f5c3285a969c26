#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <csv.h>
#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/io/table_writer.hpp>

#include "files/cells.hpp"
#include "files/format.hpp"
#include "files/output_file.hpp"

namespace rollcast {
namespace {

constexpr std::size_t kBufferBytes = 1U << 18;

/// Semicolons and tabs count too: a spreadsheet may split at them, and find a formula behind one.
bool needs_quotes(std::string_view text) {
  return text.starts_with(' ') || text.ends_with(' ') || std::ranges::any_of(text, [](char c) {
           return c == ',' || c == ';' || c == '\t' || c == '"' || c == '\n' || c == '\r';
         });
}

}  // namespace

struct TableWriter::State {
  explicit State(const std::filesystem::path& path)
      : delimiter(io::format_of(path, {io::Format::kCsv, io::Format::kTsv}) == io::Format::kTsv
                      ? '\t'
                      : ','),
        file(path) {}

  void start_cell() {
    if (cells++ > 0) buffer += delimiter;
  }

  void add_text(std::string_view text) {
    start_cell();
    if (!needs_quotes(text)) {
      buffer += text;
      return;
    }
    const std::size_t begin = buffer.size();
    const std::size_t room = (2 * text.size()) + 2;
    buffer.resize(begin + room);
    buffer.resize(begin + csv_write(&buffer[begin], room, text.data(), text.size()));
  }

  template <class Number>
  void add_number(Number number) {
    start_cell();
    std::array<char, 32> digits{};
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    buffer.append(digits.data(), end - digits.data());
  }

  char delimiter;
  std::size_t columns = 0;  ///< 0 until the header ends.
  std::size_t cells = 0;    ///< In the unfinished row.
  std::string buffer;
  io::OutputFile file;
};

TableWriter::TableWriter(const std::filesystem::path& path, const std::vector<std::string>& columns)
    : TableWriter(path) {
  for (const std::string& column : columns) cell(column);
  end_row();
}

TableWriter::TableWriter(const std::filesystem::path& path)
    : state_(std::make_unique<State>(path)) {}

TableWriter::TableWriter(TableWriter&&) noexcept = default;
TableWriter& TableWriter::operator=(TableWriter&&) noexcept = default;
TableWriter::~TableWriter() = default;

TableWriter::State& TableWriter::open_state() {
  if (!state_) throw InvalidArgument("the table is already committed");
  return *state_;
}

TableWriter& TableWriter::cell(std::string_view text) {
  if (io::needs_guard(text)) {
    open_state().add_text(fmt::format("'{}", text));
  } else {
    open_state().add_text(text);
  }
  return *this;
}

TableWriter& TableWriter::cell(float number) {
  open_state().add_number(number);
  return *this;
}

TableWriter& TableWriter::cell(double number) {
  open_state().add_number(number);
  return *this;
}

TableWriter& TableWriter::integer_cell(std::int64_t number) {
  open_state().add_number(number);
  return *this;
}

TableWriter& TableWriter::integer_cell(std::uint64_t number) {
  open_state().add_number(number);
  return *this;
}

void TableWriter::end_row() {
  State& state = open_state();
  if (state.columns == 0) state.columns = state.cells;
  if (state.cells != state.columns) {
    throw InvalidArgument(
        fmt::format("a row has {} cells; expected {}", state.cells, state.columns));
  }
  state.cells = 0;
  state.buffer += '\n';
  if (state.buffer.size() >= kBufferBytes) {
    state.file.write(state.buffer);
    state.buffer.clear();
  }
}

void TableWriter::commit() {
  if (open_state().cells > 0) end_row();
  const std::unique_ptr<State> state = std::move(state_);
  state->file.write(state->buffer);
  state->file.commit();
}

}  // namespace rollcast
