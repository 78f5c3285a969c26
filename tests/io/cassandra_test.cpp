#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

const std::string kThree = "discount: 0.5\nvalues: reward\nstates: a b c\nactions: go stay\n";

class Cassandra : public Files {
 protected:
  Mdp load(const std::string& text) { return load_mdp(write("m.pomdp", text)); }
  auto loading(const std::string& text) {
    return [=, this] { load(text); };
  }
  auto saving(const Mdp& mdp) {
    return [=, this] { save_mdp(path("out.mdp"), mdp); };
  }
};

TEST_F(Cassandra, ReadsEveryFormOfStart) {
  const auto start = [&](const std::string& line) {
    return load(kThree + line + "\nT: * identity").start();
  };
  EXPECT_THAT(start(""), ElementsAre(1.0 / 3, 1.0 / 3, 1.0 / 3));
  EXPECT_EQ(start("start: uniform"), start(""));
  EXPECT_THAT(start("start: b"), ElementsAre(0, 1, 0));
  EXPECT_THAT(start("start: 2"), ElementsAre(0, 0, 1));
  EXPECT_THAT(start("start:\n.25 0 # none\n 75e-2"), ElementsAre(0.25, 0, 0.75));
  EXPECT_THAT(start("start: 0 1 0"), ElementsAre(0, 1, 0));
  EXPECT_THAT(start("start include: a 2"), ElementsAre(0.5, 0, 0.5));
  EXPECT_THAT(start("start  exclude : a"), ElementsAre(0, 0.5, 0.5));
  EXPECT_THAT(load("states: 1 actions: 1 start: 1 T: 0 : 0 : 0 1").start(), ElementsAre(1));
}

TEST_F(Cassandra, ReadsRowsMatricesAndKeywords) {
  const Mdp mdp = load("\uFEFF" + kThree +
                       "START: b\r\nT: go\n0 1 0\n0 0 1\n1 0 0\nT:go:c reset\nT: stay uniform\n"
                       "T: stay : 0\n0.5 .5 0\nR: go\n0 1 0 0 0 2 0 3 0\nR: stay : a -.1 +2 0\nR: "
                       "stay : c : * : * 7");
  EXPECT_EQ(mdp.discount(), 0.5);
  EXPECT_THAT(mdp.outcomes(1, 0), ElementsAre(Outcome{1, 2, 2}));
  EXPECT_THAT(mdp.outcomes(2, 0), ElementsAre(Outcome{1, 1, 3}));
  EXPECT_THAT(mdp.outcomes(0, 1), ElementsAre(Outcome{0.5, 0, -0.1}, Outcome{0.5, 1, 2}));
  EXPECT_DOUBLE_EQ(expected_reward(mdp, 2, 1), 7);
}

TEST_F(Cassandra, ReadsObservationsAndCostsThatDependOnThem) {
  const Mdp mdp = load(
      "values: cost states: 2 actions: 1 observations: dim lit\nT: 0 identity\nO: * identity\nO: 0 "
      ": 1 .25 .75\n"
      "R: * : * : * : * 1\nR: 0 : 1 : 1 : lit 4\nR: 0 : 0\n2 0\n0 0");
  EXPECT_THAT(mdp.outcomes(0, 0), ElementsAre(Outcome{1, 0, -2}));
  EXPECT_THAT(mdp.outcomes(1, 0),
              ElementsAre(Outcome{0.75, 1, -4, false, 0, 1}, Outcome{0.25, 1, -1}));
}

// Against a dense table that each entry is written into in turn.
TEST_F(Cassandra, TheLastEntryHoldsWhateverItsWildcards) {
  constexpr std::uint32_t kSize = 3;
  std::mt19937 random(1);
  for (int file = 0; file < 100; ++file) {
    std::string text = "states: 3 actions: 3\nT: * uniform\n";
    std::vector<double> rewards(27);
    std::vector<std::uint32_t> next(9, kSize);
    const auto name = [](std::uint32_t i) { return i == kSize ? "*" : std::to_string(i); };
    const auto covers = [](std::uint32_t pattern, std::uint32_t i) {
      return pattern == kSize || pattern == i;
    };
    for (int entry = 0; entry < 8; ++entry) {
      const auto draw = [&](std::uint32_t count) {
        return static_cast<std::uint32_t>(random() % count);
      };
      const std::array at{draw(4), draw(4), draw(4), draw(3)};
      text += fmt::format("R: {0} : {1} : {2} {3}\nT: {0} : {1} : * 0\nT: {0} : {1} : {4} 1\n",
                          name(at[0]), name(at[1]), name(at[2]), entry, at[3]);
      for (std::uint32_t i = 0; i < 27; ++i) {
        if (!covers(at[0], i / 9) || !covers(at[1], i / 3 % 3)) continue;
        next[i / 3] = at[3];
        if (covers(at[2], i % 3)) rewards[i] = entry;
      }
    }
    const Mdp mdp = load(text);
    for (std::uint32_t row = 0; row < 9; ++row) {
      const std::vector<Outcome> outcomes = mdp.outcomes(row % 3, row / 3);
      ASSERT_EQ(outcomes.size(), next[row] == kSize ? 3 : 1) << text;
      for (const Outcome& outcome : outcomes) {
        ASSERT_TRUE(covers(next[row], outcome.next_state)) << text;
        ASSERT_EQ(outcome.reward, rewards[row * 3 + outcome.next_state]) << text;
      }
    }
  }
}

TEST_F(Cassandra, WildcardsTakeNoRoom) {
  const Mdp mdp = load(
      "states: 50000 actions: 2 observations: 1000\nT: * uniform\nT: * : * : * 0\nT: * : * : 7 1\n"
      "O: * : * : 3 1\nR: * : * : * : * -1");
  EXPECT_EQ(mdp.outcome_count(), 100'000);
  EXPECT_THAT(loading("states: 50000 actions: 2 T: * uniform"),
              IsRefused("m.pomdp", "number of outcomes"));
  EXPECT_THAT(loading("states: 1000000000000"),
              IsRefused("line 1", "1000000000000; expected 1 to"));
}

TEST_F(Cassandra, RefusesByLineAndCause) {
  const std::string whole = kThree + "T: * identity\n";
  EXPECT_THAT(loading(whole + "T: go : a : b 0.5"), IsRefused("line 6", "T: go : a", "sum to 1.5"));
  EXPECT_THAT(loading(whole + "T: go : d : a 1"), IsRefused("line 6", "no state \"d\""));
  EXPECT_THAT(loading(whole + "T: go : a\n1 0\n"), IsRefused("line 6", "2 values; expected 3"));
  EXPECT_THAT(loading(whole + "T: go : a\n1\n0,0 0"),
              IsRefused("line 8", "\"0,0\" is not a probability"));
  EXPECT_THAT(loading(whole + "R: go : a : a : a 1"), IsRefused("line 6", "4 indices"));
  EXPECT_THAT(loading(whole + "O: * uniform"), IsRefused("line 6", "observations:"));
  EXPECT_THAT(loading(whole + "reward: 3"), IsRefused("line 6", "\"reward\" comes before a colon"));
  EXPECT_THAT(loading(whole + "discount: 1"), IsRefused("line 6", "second time"));
  EXPECT_THAT(loading(whole + ": 1"), IsRefused("line"));
  EXPECT_THAT(loading(kThree + "T: go identity"), IsRefused("no entry covers \"T: stay : a\""));
  EXPECT_THAT(loading(kThree + "start: a b"), IsRefused("line 5", "start include"));
  EXPECT_THAT(loading("states: a a"), IsRefused("line 1", "all differ"));
  EXPECT_THAT(loading("a title\n" + whole), IsRefused("line 1", "out of place"));
  EXPECT_THAT(loading(""), IsRefused("no \"T:\""));
}

TEST_F(Cassandra, WritesWhatItReadsBack) {
  const Mdp small = MdpBuilder(1, 1).add(0, 0, {.reward = -1.25e-20}).build();
  for (const Mdp& mdp :
       {tiger(), gridworld(), garnet({.states = 5}).make_all(Context::reference()), small}) {
    save_mdp(path("out.pomdp"), mdp);
    const Mdp loaded = load_mdp(path("out.pomdp"));
    expect_same_tables(loaded, mdp, 1e-15);
    EXPECT_EQ(loaded.discount(), mdp.discount());
  }
  EXPECT_THAT(read("out.pomdp"), testing::HasSubstr(" -0.0000000000000000000125"));
}

TEST_F(Cassandra, IsNotWrittenIfThatWouldLoseSomething) {
  EXPECT_THAT(saving(cliffwalking()), IsRefused("terminal outcomes", ".npz"));
  EXPECT_THAT(saving(riverswim()), IsRefused("a horizon"));
  EXPECT_THAT(saving(MdpBuilder(1, 2).add(0, 0, {}).build()), IsRefused("unavailable actions"));
  EXPECT_THAT(saving(MdpBuilder(1, 1).add_bernoulli(0, 0, {.reward = 0.5}).build()),
              IsRefused("several rewards"));
  EXPECT_THAT(saving(MdpBuilder(1, 1).name_states(Names({"a b"})).add(0, 0, {}).build()),
              IsRefused("\"a b\""));
  EXPECT_THAT(
      saving(MdpBuilder(2, 1).observe(2).add(0, 0, {}).add(1, 0, {.observation = 1}).build()),
      IsRefused("the state before"));
  EXPECT_EQ(count_files(), 0);
}

}  // namespace
}  // namespace rollcast::test
