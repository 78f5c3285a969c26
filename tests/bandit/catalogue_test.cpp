#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/errors.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using testing::ElementsAre;

TEST(OpenBandit, TakesItsSizesFromItsNumbers) {
  EXPECT_EQ(open_bandit("gaussian:means=1/-2/3").arms, 3);
  const Bandit table = open_bandit("contextual:arms=2,means=0/1/0.5/0.25/1/0,sequence=2/2/1");
  EXPECT_EQ(table.contexts, 3);
  EXPECT_DOUBLE_EQ(table.value_of(std::vector{0U}), 2.5 / 3);
  const Bandit linear = open_bandit("linear:theta=1/2,features=1/0/0/1/1/1");
  EXPECT_EQ(linear.arms, 3);
  EXPECT_EQ(linear.value_of(std::vector{2U}), 3);
  EXPECT_NEAR(
      play(Context::cpu(), linear, agents::Fixed{{0}}, {.runs = 1, .rounds = 5}).pseudo_regret[0],
      10, 1e-12);
}

TEST(OpenBandit, NamesWhatIsWrong) {
  for (const auto& [spec, cause] : std::vector<std::pair<std::string, std::string>>{
           {"binomial", "expected bernoulli, gaussian"},
           {"bernoulli:means=0.5/1.5", "entry 1 of the Bernoulli means is 1.5"},
           {"bernoulli:means=0.5/x", "\"x\""},
           {"bernoulli:arms=3,means=0.5/0.5", "arms is 3, and means has 2"},
           {"bernoulli:arms=0", "arms is 0"},
           {"gaussian:deviation=-1", "deviation is -1"},
           {"contextual:means=0/1", "expected (contexts, arms)"},
           {"contextual:arms=2,means=0/1/0", "has 3 numbers"},
           {"contextual:sequence=10", "context 10 is out of range"},
           {"bernoulli:means=0.5/", "empty entry"},
           {"contextual:contexts=0", "contexts is 0"},
           {"gaussian:means=1e8/100000001", "too close"},
           {"linear:dim=3,theta=1/2", "theta has 2 numbers; expected 3"},
           {"linear-contextual:sequence=0", "new context"},
           {"classification", "file=PATH"}}) {
    EXPECT_THAT([&] { return open_bandit(spec); }, IsRefused(cause)) << spec;
  }
}

TEST(Agents, AreRefusedWhereTheyDoNotFit) {
  const auto refused = [](const char* bandit, const char* agent, const char* cause) {
    EXPECT_THAT([&] { return play(Context::cpu(), open_bandit(bandit), open_agent(agent)); },
                IsRefused(cause));
  };
  refused("gaussian", "exp3", "rewards from 0 to 1");
  refused("bernoulli", "linucb", "no features");
  refused("bernoulli", "epsilon-greedy:epsilon=2", "epsilon is 2");
  refused("bernoulli", "fixed:arm=10", "arm 10 is out of range");
  refused("contextual", "fixed:arm=0/1", "one for each of 10 contexts");
  refused("linear", "linucb:ridge=0", "ridge is 0");
  refused("contextual:contexts=1e9", "ucb1", "over 128 MiB");
  refused("bernoulli", "ucb", "expected uniform, fixed");
}

TEST(Agents, MeetTheSameInstancesAndLuck) {
  const auto history = [](const Agent& agent) {
    return play(Context::cpu(), {.arms = 2, .contexts = 5}, agent,
                {.runs = 40, .rounds = 20, .record = true})
        .history;
  };
  const auto one = history(agents::Uniform{});
  const auto other = history(agents::Ucb1{});
  ASSERT_TRUE(one && other);
  int alike = 0;
  for (std::size_t i = 0; i < 800; ++i) {
    EXPECT_EQ(one->context.span()[i], other->context.span()[i]);
    EXPECT_EQ(one->best_arm.span()[i], other->best_arm.span()[i]);
    if (one->arm.span()[i] != other->arm.span()[i]) continue;
    EXPECT_EQ(one->reward.span()[i], other->reward.span()[i]);
    ++alike;
  }
  EXPECT_GT(alike, 350);
}

class BanditFiles : public test::Files {};

TEST_F(BanditFiles, ALabelledTableIsReadAsPeopleSaveIt) {
  const Bandit clean =
      load_classification(write("a.csv", "x,y,kind\n1,0.5,cat\n3,2.5,dog\n2,0.5,cat\n"), "kind");
  EXPECT_EQ(clean.arm_names, Names({"cat", "dog"}));
  EXPECT_THAT(clean.means, ElementsAre(1, 0, 0, 1, 1, 0));
  EXPECT_NEAR(clean.features[0], -std::sqrt(0.5), 1e-12);
  const auto messy =
      write("b.csv",
            "Pets\r\n\r\n;ID;Kind;x;y\r\n0;a;cat;1;0,5\r\n\r\n1;b;dog;3;2,5\r\n2;c;cat;2;0,5\r\n");
  EXPECT_EQ(load_classification(messy, "kind", {"id"}).features, clean.features);
  EXPECT_THAT([&] { return load_classification(messy, "kind"); },
              IsRefused("b.csv, line 4: ID is \"a\""));
}

TEST_F(BanditFiles, ALabelThatIsMissingOrSpeltTwoWaysIsNamed) {
  const auto file = write("a.csv", "x,kind\n1,cat\n2,Cat\n");
  EXPECT_THAT([&] { return load_classification(file, "kind"); },
              IsRefused("line 3", "\"Cat\"", "\"cat\""));
  EXPECT_THAT([&] { return load_classification(file); }, IsRefused("label=COLUMN"));
}

TEST_F(BanditFiles, AnAdversarysFeaturesComeFromAnArray) {
  const auto file = write("x.npy", test::npy<double>("2, 2, 1", {1, 2, 5, 3}));
  const Bandit bandit =
      open_bandit("linear-contextual:theta=1,sequence=1/1/0,features=" + file.string());
  EXPECT_EQ(
      play(Context::cpu(), bandit, agents::Fixed{{1}}, {.runs = 1, .rounds = 4}).pseudo_regret[0],
      2 + 2 + 0 + 2);
}

}  // namespace
}  // namespace rollcast
