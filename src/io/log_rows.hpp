#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <rollcast/io/log_file.hpp>

#include "files/labels.hpp"

namespace rollcast::io {

/// The rows of a log as a file has them, before they are put in order.
struct LogRows {
  struct Row {
    std::uint64_t line = 0;  ///< In a .npz, its index.
    LoggedStep taken;        ///< With the ids of labels.
    std::uint32_t episode = 0;
    std::uint32_t step = 0;
    std::uint32_t env = 0;
    bool terminated = false;
    bool truncated = false;
  };

  const std::filesystem::path* path;
  bool has_lines = true;
  /// Which columns there are.
  bool has_episode = false;
  bool has_step = false;
  bool has_next_state = false;
  bool has_flags = false;
  bool has_env = false;

  /// These two may hold some before the file is read. If they are `closed`, it may not add any.
  Labels states;
  Labels actions;
  bool closed = false;
  /// The file lists all of them, in the order of their numbers.
  bool names_states = false;
  bool names_actions = false;
  std::vector<Row> rows;

  [[noreturn]] void refuse(const Row& row, const std::string& cause) const;
  void require_room_for(std::uint64_t count) const;
  /// Refuses a propensity that is not one, in a log that has them.
  void set_propensity(Row& row, double propensity) const;
};

void read_csv_log(LogRows& to, const LoadLogOptions& options);
/// Without names of its own, the file's numbers stand for these.
void read_npz_log(LogRows& to, const LoadLogOptions& options, const Names& states,
                  const Names& actions);

/// Puts the rows in order, and checks that they are episodes of `tables`.
[[nodiscard]] Log assemble(LogRows log, const Mdp& tables);

}  // namespace rollcast::io
