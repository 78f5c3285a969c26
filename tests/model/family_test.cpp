#include <algorithm>
#include <cstdint>
#include <vector>

#include <rollcast/envs.hpp>
#include <rollcast/family.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"
#include "support/same_bits.hpp"

namespace rollcast::test {
namespace {

std::vector<Mdp> chunks_of(const Family& family, const Context& context = Context::reference()) {
  std::vector<Mdp> chunks;
  family.for_each_chunk(context, [&](const Mdp& chunk) { chunks.push_back(chunk); });
  return chunks;
}

/// The chunks are several, and together they are `whole`.
void expect_pieces_of(const Mdp& whole, const std::vector<Mdp>& chunks) {
  EXPECT_GT(chunks.size(), 1U);
  std::uint32_t done = 0;
  for (const Mdp& chunk : chunks) {
    expect_same_bits(chunk, whole.slice(done, chunk.instances()));
    done += chunk.instances();
  }
  EXPECT_EQ(done, whole.instances());
}

TEST(Family, ChunksCoverItInOrderAndReportProgress) {
  const Family family =
      garnet({}, {.count = 23, .first = (1ULL << 32) - 9}).with_horizon(1000).with_discount(0.5);
  std::vector<double> progress;
  const auto chunks = chunks_of(
      family, Context({.threads = 1, .progress = [&](double done) { progress.push_back(done); }}));
  expect_pieces_of(family.make_all(Context::cpu()), chunks);
  EXPECT_EQ(chunks.back().horizon(), 1000U);
  EXPECT_EQ(chunks.back().discount(), 0.5);
  ASSERT_EQ(progress.size(), chunks.size() - 1);
  EXPECT_EQ(progress.front(), chunks.front().instances() / 23.0);
}

TEST(Family, OfAnExistingBatchIsCutIntoSlices) {
  std::vector<Mdp> models;
  for (std::uint32_t i = 0; i < 9; ++i) models.push_back(RandomModel{.seed = i}.build());
  const Mdp batch = Mdp::stack(models).slice(2, 7).with_discount(0.9);
  const Family family = Family(batch).with_horizon(20000);
  EXPECT_EQ(family.first(), 2U);
  expect_pieces_of(batch.with_horizon(20000), chunks_of(family));
}

TEST(Family, OfASmallBatchIsNotCopied) {
  const Mdp batch = Mdp::stack(std::vector(3, self_loop(1))).with_horizon(4);
  const auto chunks = chunks_of(Family(batch).with_horizon(std::nullopt));
  ASSERT_EQ(chunks.size(), 1U);
  EXPECT_EQ(&chunks[0].data(), &batch.data());
  EXPECT_EQ(chunks[0].horizon(), std::nullopt);
}

TEST(Family, GivesAnInstanceLargerThanAChunkAlone) {
  EXPECT_EQ(chunks_of(garnet({}, {.count = 3}).with_horizon(1U << 31)).size(), 3U);
}

TEST(Family, NumbersInstancesThatAreMadeByHand) {
  const auto make = [](const Context& /*context*/, std::uint64_t first, std::uint32_t count) {
    std::vector<Mdp> models;
    for (auto i = first; i < first + count; ++i)
      models.push_back(self_loop(static_cast<double>(i)));
    return Mdp::stack(models);
  };
  const Mdp made = Family(make, 10, 100).make(Context::reference(), 4, 2);
  EXPECT_EQ(made.first_instance(), 104U);
  EXPECT_EQ(made.outcomes(0, 0, {.instance = 1}).at(0).reward, 105);
}

TEST(Family, RefusesWhatItCannotMake) {
  const Context host = Context::reference();
  const Family family = garnet({}, {.count = 5});
  EXPECT_THAT([&] { return family.make(host, 5, 1); }, IsRefused("instance 5", "0 to 4"));
  EXPECT_THAT([&] { return family.make(host, 3, 3); }, IsRefused("is 3", "1 to 2"));
  EXPECT_THAT([&] { return family.with_discount(2).make_all(host); }, IsRefused("discount is 2"));
  EXPECT_THAT([&] { return garnet({}, {.count = 1ULL << 32}).make_all(host); },
              IsRefused("in one batch is 4294967296"));
  const Family stepped(RandomModel{.steps = 3}.build());
  EXPECT_THAT([&] { return stepped.with_horizon(4).make_all(host); }, IsRefused("at most 3"));
  const Family short_of_one([](const auto&...) { return self_loop(1); }, 2);
  EXPECT_THAT([&] { return short_of_one.make_all(host); }, IsRefused("made 1", "expected 2"));
}

}  // namespace
}  // namespace rollcast::test
