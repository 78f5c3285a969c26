#pragma once

#include <algorithm>
#include <span>

#include <gtest/gtest.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/mdp.hpp>

namespace rollcast::test {

/// The same settings, instance numbers and arrays.
inline void expect_same_bits(const Mdp& made, const Mdp& expected) {
  EXPECT_EQ(made.first_instance(), expected.first_instance());
  EXPECT_EQ(made.horizon(), expected.horizon());
  EXPECT_EQ(made.discount(), expected.discount());
  EXPECT_EQ(made.data().info().complete, expected.data().info().complete);
  const Context host = Context::reference();
  int array = 0;
  detail::for_each_array(
      [&](const auto& a, const auto& b) {
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(a.span()), std::as_bytes(b.span())))
            << "array " << array;
        ++array;
      },
      made.data().arrays(host), expected.data().arrays(host));
}

}  // namespace rollcast::test
