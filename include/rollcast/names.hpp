#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rollcast {

/// The user's own names for states, actions or observations. Without any, each goes by its number.
class Names {
 public:
  Names() = default;
  explicit Names(std::vector<std::string> names) : names_(std::move(names)) {}

  [[nodiscard]] std::string operator[](std::uint32_t index) const {
    return names_.empty() ? std::to_string(index) : names_.at(index);
  }

  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

  bool operator==(const Names&) const = default;

 private:
  std::vector<std::string> names_;
};

}  // namespace rollcast
