#include "io/cassandra_entries.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace rollcast::io {

void Entries::add(const Key& key, double value, std::uint64_t line, Kind kind) {
  std::uint32_t pattern = 0;
  for (std::uint32_t i = 0; i < key.size(); ++i) pattern |= key[i] == kAll ? 1U << i : 0;
  patterns_ |= 1U << pattern;
  entries_.push_back({key, entries_.size(), line, value, kind});
}

void Entries::seal() {
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::pair(entry.key, ~entry.order); });
  entries_.erase(std::ranges::unique(entries_, {}, &Entry::key).begin(), entries_.end());
}

double Entries::at(const Key& key) const {
  const Entry* last = nullptr;
  for (std::uint32_t pattern = 0; patterns_ >> pattern != 0; ++pattern) {
    if ((patterns_ >> pattern & 1) == 0) continue;
    Key wanted = key;
    for (std::uint32_t i = 0; i < key.size(); ++i)
      wanted[i] = (pattern >> i & 1) != 0 ? kAll : key[i];
    const auto found = std::ranges::lower_bound(entries_, wanted, {}, &Entry::key);
    if (found != entries_.end() && found->key == wanted &&
        (last == nullptr || found->order > last->order))
      last = &*found;
  }
  return last != nullptr ? last->value : 0;
}

const Entries::Entry* Entries::gather(std::uint32_t first, std::uint32_t second,
                                      std::vector<const Entry*>& later) const {
  const Entry* whole = nullptr;
  for (std::uint32_t pattern = 0; pattern < 4; ++pattern) {
    if ((patterns_ >> pattern & 0x1111) == 0) continue;
    const std::pair wanted((pattern & 1) != 0 ? kAll : first, (pattern & 2) != 0 ? kAll : second);
    const auto row_of = [](const Entry& entry) { return std::pair(entry.key[0], entry.key[1]); };
    for (const Entry& entry : std::ranges::equal_range(entries_, wanted, {}, row_of)) {
      if (entry.key[2] != kAll) {
        later.push_back(&entry);
      } else if (whole == nullptr || entry.order > whole->order) {
        whole = &entry;
      }
    }
  }
  if (whole != nullptr)
    std::erase_if(later, [&](const Entry* entry) { return entry->order < whole->order; });
  return whole;
}

std::uint64_t Entries::read_row(std::uint32_t first, std::uint32_t second, std::uint32_t columns,
                                const Row& reset, Row& row) const {
  std::vector<const Entry*> later;
  const Entry* const whole = gather(first, second, later);
  std::ranges::sort(later, {},
                    [](const Entry* entry) { return std::pair(entry->key[2], ~entry->order); });
  std::uint64_t line = whole != nullptr ? whole->line : 0;
  row.clear();
  for (const Entry* entry : later) {
    row.push_back({entry->key[2], entry->value});
    line = std::max(line, entry->line);
  }
  if (whole != nullptr) {
    if (whole->kind == Kind::kIdentity) row.push_back({second, 1});
    if (whole->kind == Kind::kReset) row.insert(row.end(), reset.begin(), reset.end());
    for (std::uint32_t column = 0; whole->value != 0 && column < columns; ++column)
      row.push_back({column, whole->value});
  }
  // Within a column, the entry that holds stays first.
  std::ranges::inplace_merge(row, row.begin() + std::ssize(later), {}, &detail::Share::action);
  row.erase(std::ranges::unique(row, {}, &detail::Share::action).begin(), row.end());
  std::erase_if(row, [](const detail::Share& share) { return share.probability == 0; });
  return line;
}

std::size_t Entries::row_size(std::uint32_t first, std::uint32_t second, std::uint32_t columns,
                              const Row& reset) const {
  std::vector<const Entry*> later;
  const Entry* const whole = gather(first, second, later);
  if (whole == nullptr) return later.size();
  if (whole->kind == Kind::kReset) return reset.size();
  return whole->value != 0 ? columns : later.size() + 1;
}

}  // namespace rollcast::io
