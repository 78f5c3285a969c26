#pragma once

#include <cstdint>
#include <type_traits>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::model {

/// Tells inputs apart. Saved runs of DAgger hold its values, so they must not change.
class Hash {
 public:
  template <class... Numbers>
  Hash& add(Numbers... numbers) {
    ((state_ = core::absorb(state_, word_of(numbers))), ...);
    return *this;
  }

  template <class Range>
  Hash& add_all(const Range& range) {
    for (const auto number : range) add(number);
    return *this;
  }

  Hash& add_model(const Mdp& mdp);
  Hash& add_policy(const Policy& policy);

  [[nodiscard]] std::uint32_t value() const { return static_cast<std::uint32_t>(state_); }

 private:
  template <class Number>
  static std::uint64_t word_of(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      return core::bits_as<std::uint64_t>(double{number});
    } else {
      return static_cast<std::make_unsigned_t<decltype(+number)>>(number);
    }
  }

  std::uint64_t state_ = 1;
};

}  // namespace rollcast::model
