#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rollcast::naming {

/// The `key=value,key=value` that follows a built-in's name. Refusals are InvalidArgument.
class Parameters {
 public:
  /// `usage`, such as "size=4|8, map=ROWS", is both the help text and the list of allowed keys.
  Parameters(std::string_view text, std::string_view usage);

  [[nodiscard]] std::optional<std::string_view> text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;

  template <class Whole = std::uint32_t>
  [[nodiscard]] std::optional<Whole> whole(std::string_view key) const {
    const auto value = whole_up_to(key, std::numeric_limits<Whole>::max());
    return value ? std::optional(static_cast<Whole>(*value)) : std::nullopt;
  }

  /// One of `values`; the first, if the key is not given. A refusal ends in `hint`.
  [[nodiscard]] std::string_view choice(std::string_view key,
                                        std::initializer_list<std::string_view> values,
                                        std::string_view hint = "") const;

  /// Refuses any of `keys`, saying that it `needs` something else.
  void check_absent(std::initializer_list<std::string_view> keys, std::string_view needs) const;
  void check_at_most_one(std::initializer_list<std::string_view> keys) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> whole_up_to(std::string_view key,
                                                         std::uint64_t most) const;

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace rollcast::naming
