#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <rollcast/names.hpp>

namespace rollcast::io {

/// The distinct states or actions of a file, each with an id in order of first appearance.
/// 3 and 3.0 are one label, but 01 and 1 are two, as they would be for strings of bits.
class Labels {
 public:
  Labels() = default;
  /// Ids are the indices of `names`.
  Labels(const Names& names, std::uint32_t count);

  std::uint32_t add(std::string_view label);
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
  std::uint32_t add_by_spelling(std::string_view label);

  std::unordered_map<std::string, std::uint32_t> ids_;
  std::vector<std::string> labels_;
  /// [number], the id + 1 of a small number that `add` has seen. It spares most rows a hash.
  std::vector<std::uint32_t> by_number_;
};

/// Equal for labels that differ only in letter case, width or leading zeros.
[[nodiscard]] std::string loose_spelling(std::string_view label);

}  // namespace rollcast::io
