#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/names.hpp>

namespace rollcast::io {

/// The distinct states or actions of a file, each with an id in order of first appearance.
/// 3 and 3.0 are one label, but 01 and 1 are two, as they would be for strings of bits.
///
/// A large file's next states come in no order, and each would wait twice for memory. So the table
/// is one that can be asked ahead, which std::unordered_map cannot.
class Labels {
 public:
  /// A label with its hash, which any thread can work out.
  struct Key {
    explicit Key(std::string_view label);

    std::string spelling;
    std::uint32_t hash;
  };

  Labels() = default;
  /// Ids are the indices of `names`.
  Labels(const Names& names, std::uint32_t count);

  std::uint32_t add(std::string_view label) { return add(Key(label)); }
  std::vector<std::uint32_t> add(std::span<const Key> keys);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view label) const;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(labels_.size()); }
  /// As it was first spelt.
  [[nodiscard]] const std::string& operator[](std::uint32_t id) const { return labels_[id]; }

  struct Numbering {
    std::vector<std::uint32_t> index;  ///< [id]
    Names names;                       ///< [index]
  };

  /// In numerical order if all are integers. Otherwise the ids in `first` lead, and the rest
  /// follow.
  [[nodiscard]] Numbering number(std::vector<std::uint32_t> first = {}) const;

 private:
  static constexpr std::uint32_t kFree = ~0U;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = kFree;
  };

  std::uint32_t add(const Key& key);
  std::uint32_t append(const Key& key);
  /// The slot that has the label, or else the one that it would take.
  [[nodiscard]] std::size_t slot_of(const Key& key) const;
  [[nodiscard]] std::size_t home(std::size_t hash) const { return hash & (slots_.size() - 1); }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::vector<std::string> labels_;
};

/// Equal for labels that differ only in letter case, width or leading zeros.
[[nodiscard]] std::string loose_spelling(std::string_view label);

}  // namespace rollcast::io
