#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>
#include <rollcast/trajectories.hpp>

namespace rollcast {

/// Reads a model CSV: `state,action,next_state,probability`, and optionally `reward`, `terminal`
/// and `step`. docs/files.md describes the formats.
/// @throws InvalidArgument naming the file, the line and the cause.
[[nodiscard]] Mdp load_mdp(const std::filesystem::path& path);

/// Reads a policy CSV: `state,action`, and optionally `probability` and `step`, in the names of
/// `mdp`. A policy with steps needs the model to have its horizon already.
/// @throws InvalidArgument naming the file, the line and the cause.
[[nodiscard]] Policy load_policy(const std::filesystem::path& path, const Mdp& mdp);

/// Writes the outcomes and the start distribution. A CSV has no place for a horizon or a discount.
/// @throws InvalidArgument for a batch of instances, and whatever TableWriter throws.
void save_mdp(const std::filesystem::path& path, const Mdp& mdp);

/// Writes a row for each action that `policy` may take in `mdp`.
/// @throws InvalidArgument for a policy per instance, and whatever TableWriter throws.
void save_policy(const std::filesystem::path& path, const Mdp& mdp, const Policy& policy);

/// Writes `state,value`, after `instance` and `step` columns where there are several.
void save_values(const std::filesystem::path& path, const Mdp& mdp, const Values& values);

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

/// Streams the record of one Simulator, from its step 0, to a CSV log. Rows come step by step,
/// and episodes are numbered as they begin.
class LogWriter {
 public:
  LogWriter(const std::filesystem::path& path, Mdp mdp, Policy policy);

  /// Adds the steps that follow those added so far, from the host or the device.
  void append(const Trajectories& steps);
  void commit() { table_.commit(); }

 private:
  struct Episode {
    std::uint64_t number = 0;
    std::uint32_t step = 0;
  };

  void append_from_host(const Trajectories& steps);

  TableWriter table_;
  Mdp mdp_;
  Policy policy_;
  std::vector<Episode> under_way_;  ///< [environment]
  std::uint64_t begun_ = 0;
};

}  // namespace rollcast
