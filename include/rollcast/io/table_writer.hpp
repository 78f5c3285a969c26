#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rollcast {

/// Streams a CSV table in bounded memory, with tabs if the path ends in .tsv. The file changes only
/// on `commit`, so a failure leaves the old one whole. Pipes and devices are written as rows come.
///
///     TableWriter table("curve.csv", {"round", "value"});
///     table.cell(0).cell(0.25).end_row();
///     table.row(1, 0.5);
///     table.commit();
///
/// Any method throws Error if a write fails, as on a full disk.
class TableWriter {
 public:
  /// @throws InvalidArgument if `path` cannot be written, or its extension is of another format.
  TableWriter(const std::filesystem::path& path, const std::vector<std::string>& columns);
  /// For columns that are known only later: the first row is the header.
  explicit TableWriter(const std::filesystem::path& path);
  TableWriter(TableWriter&&) noexcept;
  TableWriter& operator=(TableWriter&&) noexcept;
  ~TableWriter();

  /// Text that a spreadsheet would run as a formula gets an apostrophe, which our readers remove.
  TableWriter& cell(std::string_view text);
  /// The shortest digits that read back as the same number.
  TableWriter& cell(float number);
  TableWriter& cell(double number);
  /// A bool is 0 or 1.
  template <std::integral Integer>
  TableWriter& cell(Integer number) {
    using Wide = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
    return integer_cell(static_cast<Wide>(number));
  }

  /// @throws InvalidArgument unless the row has a cell for each column.
  void end_row();

  /// Adds `cells` and ends the row.
  template <class... Cells>
  void row(const Cells&... cells) {
    (cell(cells), ...);
    end_row();
  }

  /// Puts the table in place. Nothing can be added afterwards.
  void commit();

 private:
  struct State;

  TableWriter& integer_cell(std::int64_t number);
  TableWriter& integer_cell(std::uint64_t number);
  [[nodiscard]] State& open_state();

  std::unique_ptr<State> state_;
};

}  // namespace rollcast
