#include <array>
#include <random>
#include <string>

#include <gtest/gtest.h>

#include "fuzz/parsers.hpp"

namespace rollcast::test {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::array kPieces{"0",  "1",  "-1", "999999", "1e12", "nan",  ",",         ";",
                               "\"", "\n", "*",  ":",      " ",    "\xFF", "4294967296"};
  for (std::size_t edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t length = random() % 8;
    switch (random() % 4) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text.replace(at, length % 2, kPieces[random() % kPieces.size()]);
        break;
      case 2:
        text.erase(at, length * length);
        break;
      default:
        text.insert(at, text.substr(random() % text.size(), length * length));
    }
  }
  return text;
}

TEST(Parsers, AcceptOrRefuseWhateverIsDoneToAGoodInput) {
  constexpr int kMutations = 400;
  for (const Parser& parser : parsers()) {
    ASSERT_TRUE(parser.accepts(parser.sample)) << parser.name;
    std::mt19937 random(0);
    int refused = 0;
    for (int i = 0; i < kMutations; ++i) {
      const std::string input = mutated(parser.sample, random);
      ASSERT_NO_THROW(refused += parser.accepts(input) ? 0 : 1) << parser.name << ": " << input;
    }
    EXPECT_GT(refused, kMutations / 10) << parser.name;
  }
}

}  // namespace
}  // namespace rollcast::test
