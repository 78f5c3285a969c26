#include <cstdint>
#include <random>
#include <set>

#include <Random123/philox.h>
#include <gmock/gmock.h>

#include <rollcast/core/random.hpp>

namespace rollcast::core {
namespace {

using testing::ElementsAre;
using Block = Quad<std::uint32_t>;

// The vectors of Random123's kat_vectors.
TEST(Philox, MatchesItsPublishedVectors) {
  EXPECT_THAT(philox(PhiloxKey::from_seed(0), Block{}).word,
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox(PhiloxKey::from_seed(~0ULL), Block{{~0U, ~0U, ~0U, ~0U}}).word,
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  const Block pi{{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
  EXPECT_THAT(philox(PhiloxKey::from_seed(0x299f31d0'a4093822), pi).word,
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Philox, MatchesItsAuthorsLibrary) {
  std::mt19937 engine(1);
  const auto word = [&] { return static_cast<std::uint32_t>(engine()); };
  for (int i = 0; i < 1000; ++i) {
    const philox4x32_ctr_t counter{{word(), word(), word(), word()}};
    const philox4x32_key_t key{{word(), word()}};
    const Block ours = philox(PhiloxKey::from_seed(std::uint64_t{key[1]} << 32 | key[0]),
                              Block{{counter[0], counter[1], counter[2], counter[3]}});
    ASSERT_THAT(ours.word, testing::ElementsAreArray(philox4x32(counter, key).v));
  }
}

TEST(Stream, EveryPartOfAnAddressGivesOtherWords) {
  std::set<std::uint64_t> seen;
  std::size_t addresses = 0;
  const std::initializer_list<std::uint64_t> numbers{0, 1, 1ULL << 32, kMaxIdentity / 2};
  for (const std::uint64_t seed : numbers) {
    const PhiloxKey key = PhiloxKey::from_seed(seed);
    for (const std::uint64_t instance : numbers) {
      for (const std::uint64_t replica : numbers) {
        for (std::uint32_t i = 0; i < 32; ++i) {
          const auto stream =
              Stream<std::uint32_t>::open(key, i % 2, Identity{instance, replica}.words());
          const Block block = stream.block(key, numbers.begin()[i / 8], Purpose(i / 2 % 4));
          seen.insert(std::uint64_t{block.word[0]} << 32 | block.word[1]);
          ++addresses;
        }
      }
    }
  }
  EXPECT_EQ(seen.size(), addresses);
}

}  // namespace
}  // namespace rollcast::core
