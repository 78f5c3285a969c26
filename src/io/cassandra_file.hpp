#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <rollcast/names.hpp>

#include "files/labels.hpp"
#include "files/place.hpp"
#include "io/cassandra_entries.hpp"
#include "io/cassandra_syntax.hpp"

namespace rollcast::io {

/// What the statements of a file in Cassandra's format say.
class CassandraFile {
 public:
  /// The states, the actions or the observations.
  struct Axis {
    std::string_view kind;
    std::uint32_t count = 0;
    Names names;
    Labels labels;
  };

  /// `path` must outlive this.
  explicit CassandraFile(const std::filesystem::path& path);

  Axis states{"state"};
  Axis actions{"action"};
  Axis observations{"observation"};
  double discount = 1;
  bool costs = false;
  Entries::Row start;
  Entries transitions;  ///< [action][state][next state]
  Entries sights;       ///< [action][next state][observation]
  Entries rewards;      ///< [action][state][next state][observation]

 private:
  void read(const Statement& statement);
  void read_setting(const Statement& statement);
  void read_axis(const Statement& statement, Axis& axis) const;
  void read_start(const Statement& statement);
  void start_among(const Statement& statement, bool listed);
  void read_table(const Statement& statement, Entries& table, std::span<const Axis* const> axes);
  [[nodiscard]] bool read_keyword(const Statement& statement, Entries& table,
                                  const Entries::Key& key, std::span<const Axis* const> axes) const;
  void check_sizes(std::uint64_t line) const;

  [[nodiscard]] const Token& only_value(const Statement& statement) const;
  [[nodiscard]] std::uint32_t index(const Token& token, const Axis& axis) const;
  [[nodiscard]] double number(const Token& token, bool is_probability) const;
  [[nodiscard]] Place place(std::uint64_t line) const { return {path_, line}; }

  const std::filesystem::path* path_;
  std::set<std::string> settings_;  ///< Those that have been read.
  bool has_tables_ = false;
};

}  // namespace rollcast::io
