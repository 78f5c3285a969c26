#include <algorithm>
#include <cstdint>
#include <string>

#include <rollcast/core/random.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/envs.hpp>

#include "parity/back_ends.hpp"

namespace rollcast::test {
namespace {

ROLLCAST_ON_EVERY_BACK_END(Generated);

void expect_same_bits(const Mdp& made, const Mdp& expected) {
  EXPECT_EQ(made.first_instance(), expected.first_instance());
  const Context host = Context::reference();
  detail::for_each_array(
      [](const auto& a, const auto& b) {
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(a.span()), std::as_bytes(b.span())));
      },
      made.data().arrays(host), expected.data().arrays(host));
}

TEST_P(Generated, AnInstanceIsTheSameAloneAndInAnyChunk) {
  for (const std::string spec :
       {"garnet:states=5,actions=2,successors=3", "garnet:states=11,actions=1,successors=10",
        "dirichlet:states=6,actions=2"}) {
    SCOPED_TRACE(spec);
    // Instance 2 of these is number 2^32.
    const Family family = open_model(spec + ",instances=4,first=4294967294", 7).family;
    const Mdp all = family.make_all(Context::reference());
    expect_same_bits(family.make(context(), 1, 3), all.slice(1, 3));
    expect_same_bits(family.make(context(), 2, 1), all.slice(2));
  }
}

}  // namespace
}  // namespace rollcast::test
