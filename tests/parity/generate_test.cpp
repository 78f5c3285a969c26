#include <string>

#include <rollcast/envs.hpp>

#include "parity/back_ends.hpp"
#include "support/same_bits.hpp"

namespace rollcast::test {
namespace {

ROLLCAST_ON_EVERY_BACK_END(Generated);

void expect_as_reference(const Context& context, const char* spec) {
  SCOPED_TRACE(spec);
  const Family family = open_model(spec).family;
  expect_same_bits(family.make_all(context), family.make_all(Context::reference()));
}

TEST_P(Generated, AnInstanceIsTheSameAloneAndInAnyChunk) {
  for (const std::string spec :
       {"garnet:states=5,actions=2,successors=3", "garnet:states=11,actions=1,successors=10",
        "dirichlet:states=6,actions=2", "darkroom:size=3", "keytodoor:size=2",
        "keytodoor:size=2,key=1,start=centre", "deepsea:size=4",
        "frozenlake:map=random,size=4,frozen=0.5"}) {
    SCOPED_TRACE(spec);
    // Instance 2 of these is number 2^32.
    const Family family = open_model(spec + ",instances=4,first=4294967294", 7).family;
    const Mdp all = family.make_all(Context::reference());
    expect_same_bits(family.make(context(), 1, 3), all.slice(1, 3));
    expect_same_bits(family.make(context(), 2, 1), all.slice(2));
  }
}

TEST_P(Generated, ThreadsShareOutOneInstance) {
  if (context().backend() == Backend::kCuda)
    return expect_as_reference(context(), "garnet:states=70");
  for (const char* spec : {"garnet:states=5000", "garnet:states=300,successors=200,actions=1",
                           "frozenlake:map=random,size=100", "keytodoor:size=50"}) {
    expect_as_reference(context(), spec);
  }
}

}  // namespace
}  // namespace rollcast::test
