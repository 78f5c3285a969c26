#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <tuple>
#include <vector>

#include <rollcast/core/random.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/helpers.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using Row = std::vector<Outcome>;

int bin_of(double fraction, int bins) {
  return std::min(static_cast<int>(fraction * bins), bins - 1);
}

/// Each part of a flat Dirichlet, as a share of what those before it leave, is an independent Beta.
/// Returns the quantile of that share.
double quantile_of_part(const Row& row, std::size_t part) {
  double left = 1;
  for (std::size_t i = 0; i < part; ++i) left -= row[i].probability;
  return 1 - std::pow(1 - row[part].probability / left, row.size() - part - 1);
}

void expect_flat_dirichlet(const Mdp& mdp) {
  std::map<std::tuple<int, int, int>, double> seen;
  for_each_row(mdp, [&](const Row& row) {
    const auto bin = [&](std::size_t part) { return bin_of(quantile_of_part(row, part), 5); };
    ++seen[{bin(0), bin(row.size() / 2 - 1), bin(row.size() - 2)}];
  });
  EXPECT_TRUE(is_uniform(seen, 125));
}

TEST(Garnet, RowsKeepTheModelsInvariantsAtEveryWidth) {
  for (const std::uint32_t width : {1, 2, 3, 4, 5, 8, 9, 13, 31, 33, 69, 70}) {
    const Mdp mdp = whole(garnet({70, 2, width}, {.count = 2}));
    const core::ModelView view = mdp.view();
    std::size_t index = 0;
    for_each_row(mdp, [&](const Row& row) {
      ASSERT_EQ(row.size(), width);
      double total = 0;
      for (std::size_t i = 0; i < width; ++i) {
        ASSERT_LT(row[i].next_state, i + 1 < width ? row[i + 1].next_state : 70);
        ASSERT_GT(row[i].probability, 0);
        ASSERT_EQ(row[i], (Outcome{row[i].probability, row[i].next_state, row[0].reward}));
        total += row[i].probability;
      }
      ASSERT_EQ(total, 1);
      ASSERT_NEAR(view.mean_reward[index++], row[0].reward, 1e-14);
    });
    EXPECT_TRUE(mdp.data().info().complete);
    EXPECT_EQ(mdp.start(1)[0], 1);
    EXPECT_EQ(mdp.horizon(), std::nullopt);
    EXPECT_EQ(mdp.discount(), 1);
  }
}

TEST(Garnet, EverySetOfSuccessorsIsAsLikely) {
  // The last number is the binomial coefficient.
  for (const auto& [states, width, sets] :
       {std::tuple(7U, 2U, 21), {8U, 4U, 70}, {9U, 6U, 84}, {13U, 11U, 78}}) {
    std::map<std::uint32_t, double> seen;
    for_each_row(whole(garnet({states, 4, width}, {.count = 200})), [&](const Row& row) {
      std::uint32_t set = 0;
      for (const Outcome& outcome : row) set |= 1U << outcome.next_state;
      ++seen[set];
    });
    EXPECT_TRUE(is_uniform(seen, sets)) << width << " of " << states;
  }
}

TEST(Garnet, ProbabilitiesAreAUniformPartition) {
  for (const std::uint32_t width : {4, 7, 37}) {
    expect_flat_dirichlet(whole(garnet({.successors = width}, {.count = 30})));
  }
}

TEST(Garnet, RewardsAreUniformWhateverTheRestOfTheRow) {
  for (const std::uint32_t width : {4, 5}) {
    std::map<std::tuple<int, int>, double> seen;
    for_each_row(whole(garnet({.successors = width}, {.count = 60})), [&](const Row& row) {
      ++seen[{static_cast<int>(std::floor(row[0].reward * 20)),
              bin_of(quantile_of_part(row, 0), 4)}];
    });
    EXPECT_TRUE(is_uniform(seen, 80));
  }
}

TEST(Garnet, SeedsAndNumbersGiveDistinctInstances) {
  std::set<double> probabilities;
  for (const std::uint64_t seed : {0ULL, 1ULL, 1ULL << 32}) {
    for (const std::uint64_t first : {0ULL, 1ULL, 1ULL << 32, core::kMaxIdentity - 1ULL}) {
      const Mdp mdp = whole(garnet({}, {.first = first, .seed = seed}));
      EXPECT_TRUE(probabilities.insert(mdp.outcomes(0, 0)[0].probability).second);
    }
  }
}

TEST(Garnet, TakesItsSeedFromTheCallerUnlessItHasItsOwn) {
  const Row expected = whole(garnet({}, {.first = 3, .seed = 5})).outcomes(0, 0);
  EXPECT_EQ(mdp_of(open_model("garnet:first=3", 5)).outcomes(0, 0), expected);
  EXPECT_EQ(mdp_of(open_model("garnet:first=3,seed=5", 6)).outcomes(0, 0), expected);
  EXPECT_NO_THROW(opening("garnet:seed=18446744073709551615")());
  EXPECT_EQ(open_model("garnet:instances=1e12").family.size(), 1000000000000U);
}

TEST(Garnet, RefusesBadValuesAndSizesPastTheLimits) {
  EXPECT_THAT(opening("garnet:states=3,successors=4"), IsRefused("successors is 4", "1 to 3"));
  EXPECT_THAT(opening("garnet:actions=0"), IsRefused("actions is 0"));
  EXPECT_THAT(opening("garnet:instances=0"), IsRefused("instances is 0"));
  for (const std::string bad : {"-1", "2.5", "1.000", "many", "4294967296"}) {
    EXPECT_THAT(opening("garnet:states=" + bad), IsRefused("states", bad, "whole number"));
  }
  EXPECT_THAT(opening("garnet:states=5e8"), IsRefused("states x actions is 2000000000"));
  EXPECT_THAT(opening("garnet:states=1e6,successors=1000"), IsRefused("outcomes", "4000000000"));
  EXPECT_THAT(opening("garnet:instances=2,first=281474976710655"), IsRefused("first instance"));
  EXPECT_THAT([] { return whole(garnet({}, {.count = 1U << 24})); },
              IsRefused("in one batch", "1 to 1048576"));
}

TEST(Dirichlet, IsTheRandomMdpOfRl2) {
  const Mdp mdp = whole(dirichlet({}, {.count = 200}));
  EXPECT_EQ(std::tuple(mdp.states(), mdp.actions(), mdp.horizon()), std::tuple(10U, 5U, 10U));
  expect_flat_dirichlet(mdp);
  std::map<int, double> means;
  for_each_row(mdp, [&](const Row& row) {
    ASSERT_EQ(row.size(), 10U);
    for (std::uint32_t next = 0; next < 10; ++next) {
      ASSERT_EQ(row[next], (Outcome{row[next].probability, next, row[0].reward, false, 1}));
    }
    ++means[bin_of(std::erfc((1 - row[0].reward) / std::numbers::sqrt2) / 2, 50)];
  });
  EXPECT_TRUE(is_uniform(means, 50));
}

TEST(Dirichlet, WithOneStateIsABandit) {
  EXPECT_EQ(whole(dirichlet({.states = 1})).outcomes(0, 4).at(0).probability, 1);
}

}  // namespace
}  // namespace rollcast::test
