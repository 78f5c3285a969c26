#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/arrays.hpp>
#include <rollcast/solve.hpp>

#include "support/errors.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::ElementsAre;
using testing::IsEmpty;
using Numbers = std::vector<double>;
using Indices = std::vector<std::uint32_t>;

/// Two states. In state 0, action 0 may move and action 1 stays; state 1 has only action 0.
const Numbers kP{0.25, 0.75, 1, 0, 0, 1, 0, 0};
const ArrayView kTransition{"san", {2, 2, 2}, kP};

TEST(MakeMdp, TakeARewardForEachPairOrEachMove) {
  const Mdp by_pair = make_mdp({kTransition, ArrayView{"sa", {2, 2}, Numbers{1, 2, 3, NAN}}});
  EXPECT_THAT(by_pair.outcomes(0, 0), ElementsAre(Outcome{0.25, 0, 1}, Outcome{0.75, 1, 1}));
  EXPECT_THAT(by_pair.outcomes(1, 1), IsEmpty());
  EXPECT_EQ(by_pair.outcome_count(), 4U);

  const Mdp by_move =
      make_mdp({kTransition, ArrayView{"san", {2, 2, 2}, Numbers{4, 8, 2, 9, 9, 3, 9, 9}}});
  EXPECT_THAT(next_state_probabilities(by_move, 0, 0), ElementsAre(0.25, 0.75));
  EXPECT_EQ(expected_reward(by_move, 0, 0), 7);
  EXPECT_THAT(reward_distribution(by_move, 0, 0, 1), ElementsAre(RewardTerm{1, 8}));
  EXPECT_THAT(reward_distribution(by_move, 0, 1, 1), IsEmpty());
  EXPECT_THAT(next_state_probabilities(by_move, 1, 1), ElementsAre(0, 0));
  EXPECT_TRUE(std::isnan(expected_reward(by_move, 1, 1)));
}

TEST(MakeMdp, GiveTheSameModelJointlyAndConditionally) {
  const Numbers rewards{5, -1};
  const ArrayView support{"r", {2}, rewards};
  const Mdp joint = make_mdp(
      {{"sanr", {2, 1, 2, 2}, Numbers{0.125, 0.125, 0.1875, 0.5625, 0, 0, 0.25, 0.75}}, support});
  const Mdp conditional =
      make_mdp({.transition = {"san", {2, 1, 2}, Numbers{0.25, 0.75, 0, 1}},
                .reward = support,
                .reward_probability = ArrayView{"nr", {2, 2}, Numbers{0.5, 0.5, 0.25, 0.75}}});
  for (const std::uint32_t state : {0, 1})
    EXPECT_EQ(joint.outcomes(state, 0), conditional.outcomes(state, 0));
  EXPECT_THAT(next_state_probabilities(joint, 0, 0), ElementsAre(0.25, 0.75));
  EXPECT_THAT(reward_distribution(joint, 0, 0, 1),
              ElementsAre(RewardTerm{0.75, -1}, RewardTerm{0.25, 5}));
  EXPECT_EQ(expected_reward(joint, 0, 0), 0.875);
}

TEST(MakeMdp, MeanTheSameInAnyOrderOfAxesDenseOrSparse) {
  const Indices sizes{2, 3, 4, 2, 4};  // ihsan
  std::mt19937 engine(1);
  std::vector<Indices> points(192);  // Each is a quarter of a row, and some repeat.
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    points[i] = {i / 96, i / 32 % 3, i / 8 % 4, i / 4 % 2,
                 static_cast<std::uint32_t>(engine() % 4)};
  }
  std::ranges::shuffle(points, engine);
  const Numbers quarters(points.size(), 0.25);

  std::array<std::size_t, 5> order{0, 1, 2, 3, 4};
  do {
    ArrayView array;
    for (const std::size_t axis : order) {
      array.axes += "ihsan"[axis];
      array.shape.push_back(sizes[axis]);
    }
    Numbers dense(points.size());
    Indices indices;
    for (const Indices& point : points) {
      std::size_t offset = 0;
      for (const std::size_t axis : order)
        offset = offset * sizes[axis] + indices.emplace_back(point[axis]);
      dense[offset] += 0.25;
    }
    const ArrayView whole{array.axes, array.shape, dense};
    const ArrayView listed{array.axes, array.shape, quarters, indices};
    for (const Mdp& mdp : {make_mdp({whole, listed}), make_mdp({listed, whole})}) {
      ASSERT_EQ(mdp.horizon(), 3);
      for (const Indices& point : points) {
        const double share = 0.25 * static_cast<double>(std::ranges::count(points, point));
        ASSERT_THAT(mdp.outcomes(point[2], point[3], {point[1], point[0]}),
                    testing::Contains(Outcome{share, point[4], share}))
            << array.axes;
      }
    }
  } while (std::ranges::next_permutation(order).found && order[0] < 2);
}

TEST(MakeMdp, NeedNoMoreThanTheOutcomesOfASparseModel) {
  constexpr std::uint32_t kStates = 200'000;
  Indices ring;
  for (std::uint32_t state = 0; state < kStates; ++state)
    ring.insert(ring.end(), {state, 0, (state + 1) % kStates});
  const Mdp mdp = make_mdp({{"san", {kStates, 1, kStates}, Numbers(kStates, 1), ring},
                            ArrayView{"n", {kStates}, Numbers{7}, Indices{0}}});
  EXPECT_EQ(mdp.outcome_count(), kStates);
  EXPECT_THAT(mdp.outcomes(kStates - 1, 0), ElementsAre(Outcome{1, 0, 7}));
}

TEST(MakeMdp, AddBernoulliOrGaussianNoise) {
  const Numbers means{0.25, 1};
  const Numbers ones{1, 1};
  MdpArrays arrays{{"san", {1, 2, 1}, ones}, ArrayView{"a", {2}, means}};
  arrays.bernoulli = true;
  EXPECT_THAT(reward_distribution(make_mdp(arrays), 0, 0, 0),
              ElementsAre(RewardTerm{0.75, 0}, RewardTerm{0.25, 1}));
  EXPECT_THAT(reward_distribution(make_mdp(arrays), 0, 1, 0), ElementsAre(RewardTerm{1, 1}));
  arrays.bernoulli = false;
  arrays.deviation = ArrayView{"", {}, std::span(means).first(1)};
  EXPECT_THAT(reward_distribution(make_mdp(arrays), 0, 1, 0), ElementsAre(RewardTerm{1, 1, 0.25}));
}

TEST(MakeMdp, IgnoreATerminalStatesOwnRows) {
  const Mdp mdp = make_mdp({.transition = {"san", {2, 1, 2}, Numbers{0, 1, NAN, 3}},
                            .reward = ArrayView{"s", {2}, Numbers{1, 5}},
                            .terminal = ArrayView{"s", {2}, Numbers{0, 1}}});
  EXPECT_NEAR(solve(Context::reference(), mdp.with_discount(0.9)).value, 1, 1e-9);
}

TEST(MakeMdp, GiveEachInstanceItsOwnRewardsAndStart) {
  constexpr std::uint32_t kInstances = 600;
  Numbers rewards(kInstances);
  std::ranges::iota(rewards, 0);
  Indices starts;
  for (std::uint32_t i = 0; i < kInstances; ++i) starts.insert(starts.end(), {i, i % 2});
  const Mdp batch =
      make_mdp({.transition = kTransition,
                .reward = ArrayView{"i", {kInstances}, rewards},
                .start = ArrayView{"is", {kInstances, 2}, Numbers(kInstances, 1), starts}});
  ASSERT_EQ(batch.instances(), kInstances);
  for (std::uint32_t i = 0; i < kInstances; ++i) {
    ASSERT_EQ(expected_reward(batch, 0, 1, {.instance = i}), i);
    ASSERT_EQ(batch.start(i)[i % 2], 1);
  }
}

TEST(MakeMdp, SplitOutcomesAndStartsByObservation) {
  const Numbers noisy{0.5, 0.5, 0, 1};
  const Numbers rewards{0, 8};
  MdpArrays arrays{.transition = kTransition,
                   .reward = ArrayView{"o", {2}, rewards},
                   .observation = ArrayView{"no", {2, 2}, noisy}};
  const Mdp mdp = make_mdp(arrays);
  EXPECT_THAT(mdp.outcomes(0, 0),
              ElementsAre(Outcome{0.125, 0, 0}, Outcome{0.125, 0, 8, false, 0, 1},
                          Outcome{0.75, 1, 8, false, 0, 1}));
  EXPECT_THAT(std::vector(mdp.view().start_observation, mdp.view().start_observation + 2),
              ElementsAre(0, 1));

  arrays.observation = ArrayView{"ao", {2, 2}, noisy};
  EXPECT_THAT([&] { return make_mdp(arrays); }, IsRefused("start_observation"));
  arrays.start_observation = ArrayView{"o", {2}, std::span(noisy).last(2)};
  EXPECT_EQ(make_mdp(arrays).view().start_observation[0], 1U);
}

TEST(MakeMdp, RefuseAxesThatDoNotFit) {
  const auto with_reward = [](const ArrayView& reward) {
    return [&reward] { return make_mdp({kTransition, reward}); };
  };
  const Numbers four(4);
  EXPECT_THAT([] { return make_mdp({{"sa", {2, 4}, kP}}); },
              IsRefused("transition", "\"sa\"", "\"san\""));
  EXPECT_THAT([] { return make_mdp({{"san", {2, 1, 4}, kP}}); },
              IsRefused("length 4 along n", "expected 2"));
  EXPECT_THAT(with_reward({"ss", {2, 2}, four}), IsRefused("reward", "each once"));
  EXPECT_THAT(with_reward({"sx", {2, 2}, four}), IsRefused("reward", "\"sx\""));
  EXPECT_THAT(with_reward({"sa", {4}, four}), IsRefused("shape [4]"));
  EXPECT_THAT(with_reward({"s", {2}, four}), IsRefused("4 values; expected 2"));
  EXPECT_THAT(with_reward({"r", {4}, four}), IsRefused("reward_probability"));
  EXPECT_THAT(with_reward({"o", {4}, four}), IsRefused("observation"));
  EXPECT_THAT(with_reward({"s", {2}, four, Indices{0}}), IsRefused("1 indices"));
  EXPECT_THAT(with_reward({"s", {2}, four, Indices{0, 1, 2, 0}}),
              IsRefused("index 2 along s", "0 to 1"));
  EXPECT_THAT(with_reward({"ih", {100'000, 100'000}, {}, Indices{}}),
              IsRefused("instances x steps"));
}

TEST(MakeMdp, RefuseBadDistributionsByTheirPlace) {
  EXPECT_THAT([] { return make_mdp({{"isan", {2, 1, 1, 1}, Numbers{1, 0.6}}}); },
              IsRefused("instance 1", "state 0, action 0", "sum to 0.6"));
  EXPECT_THAT([] { return make_mdp({{"san", {1, 1, 1}, Numbers{NAN}}}); },
              IsRefused("state 0, action 0", "nan"));
  // Each conditional distribution must sum to 1, and not only the row that they make.
  const Numbers uneven{0.8, 0.8, 0.4, 0.4};
  EXPECT_THAT(
      [&] {
        return make_mdp(
            {kTransition, ArrayView{"r", {2}, Numbers{0, 1}}, ArrayView{"nr", {2, 2}, uneven}});
      },
      IsRefused("the reward of state 0, action 0, next state 0", "sum to 1.6"));
  const Numbers zeros(2);
  EXPECT_THAT(
      ([&] { return make_mdp({.transition = kTransition, .start = ArrayView{"s", {2}, zeros}}); }),
      IsRefused("the start", "sum to 0"));
  EXPECT_THAT(([] {
                return make_mdp(
                    {.transition = kTransition, .terminal = ArrayView{"s", {2}, Numbers{0, 2}}});
              }),
              IsRefused("terminal is 2 for state 1"));
}

}  // namespace
}  // namespace rollcast
