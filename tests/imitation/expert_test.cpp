#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::DoubleNear;
using testing::ElementsAre;
using Labels = std::vector<std::uint32_t>;
using Questions = std::span<const Question>;

Mdp room() { return gridworld().with_horizon(4); }

TEST(Expert, ANoisyOneSpreadsItsNoiseOverTheAvailableActions) {
  const Mdp mdp = MdpBuilder(1, 3).add(0, 0, {1, 0}).add(0, 2, {1, 0}).build();
  const Expert noisy = Expert::noisy(mdp, Policy::deterministic(mdp, {2}), 0.2);
  EXPECT_THAT(noisy.table().value_or(Policy::uniform()).probabilities(mdp, 0),
              ElementsAre(DoubleNear(0.1, 1e-15), 0, DoubleNear(0.9, 1e-15)));
  EXPECT_THAT([&] { return Expert::noisy(mdp, Policy::uniform(), -1); }, IsRefused("noise is -1"));
}

TEST(Expert, ADeterministicFunctionIsAskedOnceARoundAndNeverTwice) {
  std::multiset<std::tuple<std::uint32_t, std::optional<std::uint32_t>>> asked;
  std::size_t calls = 0;
  const auto ask = [&](Questions questions) {
    ++calls;
    for (const Question& question : questions) asked.emplace(question.state, question.step);
    return Labels(questions.size(), 1);
  };
  Dagger run(Context::cpu(), room(), Expert::deterministic(ask, {.per_step = true}),
             {.envs = 2, .repeats = 3});
  for (std::size_t round = 1; round <= 4; ++round) {
    run.run_round();
    EXPECT_EQ(run.rounds().back().queries, asked.size());
    EXPECT_LE(calls, round);
  }
  std::set<std::tuple<std::uint32_t, std::optional<std::uint32_t>>> visited;
  for (const LabelCount& entry : run.data().counts) visited.emplace(entry.state, entry.step);
  EXPECT_TRUE(std::ranges::equal(asked, visited));
  EXPECT_TRUE(std::isnan(run.result().expert_value));
}

TEST(Expert, AStochasticFunctionIsAskedAboutEveryVisit) {
  for (const double beta : {0.0, 0.5}) {
    std::size_t calls = 0;
    std::uint32_t answers = 0;
    const auto ask = [&](Questions questions) {
      ++calls;
      Labels labels;
      for (const Question& question : questions)
        labels.push_back((question.state + answers++ % 2) % 5);
      return labels;
    };
    const DaggerResult result = dagger(Context::cpu(), room(), Expert::stochastic(ask),
                                       {.rounds = 3,
                                        .envs = 50,
                                        .beta = constant_beta(beta),
                                        .repeats = 2,
                                        .keep_trajectories = true});
    EXPECT_EQ(calls, beta > 0 ? 3 * 4 : 3);
    EXPECT_EQ(result.queries, 3 * 4 * 100);
    std::size_t own = 0;
    for (const Demonstration& step : result.data.trajectories) {
      own += step.label == step.state % 5 ? 1 : 0;
      EXPECT_THAT(step.label, testing::AnyOf(step.state % 5, (step.state + 1) % 5));
    }
    EXPECT_EQ(own, result.labels / 2);
    for (const LabelCount& entry : result.data.counts) {
      EXPECT_EQ(entry.count,
                std::ranges::count_if(result.data.trajectories, [&](const Demonstration& step) {
                  return step.repeat == entry.repeat && step.state == entry.state &&
                         step.label == entry.label;
                }));
    }
  }
}

TEST(Expert, TheCapStopsARunBeforeTheRoundThatWouldPassIt) {
  std::size_t asked = 0;
  const Expert expert = Expert::stochastic([&](Questions questions) {
    asked += questions.size();
    return Labels(questions.size());
  });
  const DaggerResult result =
      dagger(Context::cpu(), room(), expert, {.envs = 10, .max_queries = 119});
  EXPECT_TRUE(result.out_of_queries);
  EXPECT_EQ(result.rounds.size(), 2);
  EXPECT_EQ(asked, 80);
  EXPECT_THROW((void)dagger(Context::cpu(), room(), expert, {.envs = 10, .max_queries = 39}),
               OutOfQueries);
}

TEST(Expert, AFailureLeavesTheDataSetWhole) {
  enum class Fault : std::uint8_t { kNone, kThrows, kBadLabel, kTooFew };
  for (const double beta : {0.0, 0.5}) {
    Fault fault = Fault::kNone;
    const auto ask = [&](Questions questions) {
      if (fault == Fault::kThrows) throw std::logic_error("busy");
      Labels labels(questions.size(), 1);
      if (fault == Fault::kBadLabel) labels.back() = 5;
      if (fault == Fault::kTooFew) labels.pop_back();
      return labels;
    };
    const Expert expert = Expert::deterministic(ask, {.per_step = true});
    const DaggerOptions options{
        .rounds = 2, .envs = 3, .beta = constant_beta(beta), .seed = 1, .keep_trajectories = true};
    const Mdp mdp = frozenlake(frozenlake_8x8());
    Dagger run(Context::cpu(), mdp, expert, options);
    run.run_round();
    const DataSet before = run.data();
    fault = Fault::kThrows;
    EXPECT_THROW(run.run_round(), std::logic_error);
    fault = Fault::kBadLabel;
    EXPECT_THAT([&] { run.run_round(); }, IsRefused("label of state", "is 5; expected 0 to 3"));
    fault = Fault::kTooFew;
    EXPECT_THAT([&] { run.run_round(); }, IsRefused("expected one for each"));
    EXPECT_EQ(run.data(), before);
    fault = Fault::kNone;
    run.run_round();
    const DaggerResult untroubled = dagger(Context::cpu(), mdp, expert, options);
    EXPECT_EQ(run.data(), untroubled.data);
    EXPECT_EQ(run.result().queries, untroubled.queries);
  }
}

TEST(Expert, AnUnavailableLabelIsRefused) {
  const Mdp mdp = MdpBuilder(1, 2).add(0, 1, {1, 0}).build().with_horizon(2);
  const Expert expert =
      Expert::deterministic([](Questions questions) { return Labels(questions.size()); });
  EXPECT_THAT([&] { return clone(Context::cpu(), mdp, expert); },
              IsRefused("action 0, which is unavailable"));
}

TEST(Expert, OneThatNeverEndsAnEpisodeIsNotWaitedFor) {
  const Mdp mdp = MdpBuilder(1, 2).add(0, 0, {1, 0}).add(0, 1, {1, 0, 1, true}).build();
  const Expert stays =
      Expert::deterministic([](Questions questions) { return Labels(questions.size()); });
  EXPECT_THAT([&] { return clone(Context::cpu(), mdp, Policy::deterministic(mdp, {0})); },
              IsRefused("expert may never end"));
  EXPECT_THAT([&] { return clone(Context::reference(), mdp, stays, {.episodes = 1}); },
              IsRefused("has not ended"));
}

}  // namespace
}  // namespace rollcast
