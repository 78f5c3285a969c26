#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rollcast::envs {

/// The `key=value,key=value` that follows a built-in's name. Refusals are InvalidArgument.
class Parameters {
 public:
  /// `usage`, such as "size=4|8, map=ROWS", is both the help text and the list of allowed keys.
  Parameters(std::string_view text, std::string_view usage);

  [[nodiscard]] std::optional<std::string_view> text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise) const;
  template <class Whole>
  [[nodiscard]] Whole whole(std::string_view key, Whole otherwise) const {
    return static_cast<Whole>(
        whole_up_to(key, std::numeric_limits<Whole>::max()).value_or(otherwise));
  }
  /// One of `values`; the first, if the key is not given.
  [[nodiscard]] std::string_view choice(std::string_view key,
                                        std::initializer_list<std::string_view> values) const;

  void check_at_most_one(std::initializer_list<std::string_view> keys) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> whole_up_to(std::string_view key,
                                                         std::uint64_t most) const;

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace rollcast::envs
