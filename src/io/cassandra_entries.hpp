#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/detail/rule_list.hpp>

namespace rollcast::io {

/// The T, O or R entries of a file in Cassandra's format. A wildcard stays one entry, and where
/// entries overlap the last one holds. A row of T or O has the first two indices.
class Entries {
 public:
  static constexpr std::uint32_t kAll = ~0U;
  using Key = std::array<std::uint32_t, 4>;
  /// A Share's action stands for a column.
  using Row = std::vector<detail::Share>;

  /// The last two set whole rows.
  enum class Kind : std::uint8_t { kNumber, kIdentity, kReset };

  void add(const Key& key, double value, std::uint64_t line, Kind kind = Kind::kNumber);
  /// Must come between the last `add` and the calls below.
  void seal();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// 0 where no entry applies.
  [[nodiscard]] double at(const Key& key) const;

  /// Replaces `row` by its columns that are not 0, in order. Returns the line of its last entry, or
  /// 0.
  std::uint64_t read_row(std::uint32_t first, std::uint32_t second, std::uint32_t columns,
                         const Row& reset, Row& row) const;
  /// About how many columns that gives, without going through them.
  [[nodiscard]] std::size_t row_size(std::uint32_t first, std::uint32_t second,
                                     std::uint32_t columns, const Row& reset) const;

 private:
  struct Entry {
    Key key;
    std::uint64_t order;
    std::uint64_t line;
    double value;
    Kind kind;
  };

  /// Returns the last entry for the whole row, or null, and fills `later` with those for one
  /// column.
  const Entry* gather(std::uint32_t first, std::uint32_t second,
                      std::vector<const Entry*>& later) const;

  std::vector<Entry> entries_;
  std::uint32_t patterns_ = 0;  ///< Bit p is set if an entry has wildcards just where p has bits.
};

}  // namespace rollcast::io
