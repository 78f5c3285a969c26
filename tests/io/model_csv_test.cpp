#include <string>

#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>

#include "io/files.hpp"
#include "support/data.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

class ModelCsv : public Files {
 protected:
  Mdp load(const std::string& rows, const std::string& more_columns = ",reward,terminal") {
    return load_mdp(
        write("m.csv", "state,action,next_state,probability" + more_columns + "\n" + rows));
  }
  auto loading(const std::string& rows, const std::string& more_columns = ",reward,terminal") {
    return [=, this] { load(rows, more_columns); };
  }
};

TEST_F(ModelCsv, RepeatedRowsAddUpAndMissingPairsAreUnavailable) {
  const Mdp mdp = load("a,go,b,0.25,1,0\nb,stop,b,1,-2,1\na,go,b,0.25,1,0\na,go,b,0.5,3,0\n");
  EXPECT_THAT(mdp.outcomes(0, 0), ElementsAre(Outcome{0.5, 1, 1}, Outcome{0.5, 1, 3}));
  EXPECT_THAT(mdp.outcomes(1, 1), ElementsAre(Outcome{1, 1, -2, true}));
  EXPECT_FALSE(mdp.available(0, 1));
  EXPECT_EQ(mdp.horizon(), std::nullopt);
}

TEST_F(ModelCsv, StartsInTheFirstRowsStateUnlessRowsGiveTheStart) {
  const std::string rows = "1,0,0,1,0,0\n0,0,1,1,0,0\n";
  EXPECT_THAT(load(rows).start(), ElementsAre(0, 1));
  EXPECT_THAT(load(rows + ",,0,0.25,,\n,,1,0.75\n").start(), ElementsAre(0.25, 0.75));
  EXPECT_THAT(loading(rows + ",,0,0.25,,\n"), IsRefused("line 4", "start", "0.25"));
  EXPECT_THAT(loading(rows + ",,0,1,5,\n"), IsRefused("line 4", "reward"));
  EXPECT_THAT(loading(rows + ",,7,1,,\n"), IsRefused("line 4", "start in state \"7\""));
}

TEST_F(ModelCsv, OrdersIntegersNumericallyHoweverLarge) {
  const Mdp mdp = load("1000000000000,5,-3,1\n-3,-1,10.0,1\n10,5,9,1\n", "");
  EXPECT_THAT(states(mdp), ElementsAre("-3", "9", "10", "1000000000000"));
  EXPECT_THAT(actions(mdp), ElementsAre("-1", "5"));
  EXPECT_THAT(mdp.outcomes(0, 0), ElementsAre(Outcome{1, 2}));
}

TEST_F(ModelCsv, OrdersNamesByTheStateColumnAndThenTheNextState) {
  const Mdp mdp = load(",,1.0,1\nz,y,end,1\nz,x,1.0,1\n1.0,x,b,1\n", "");
  EXPECT_THAT(states(mdp), ElementsAre("z", "1.0", "end", "b"));
  EXPECT_THAT(actions(mdp), ElementsAre("y", "x"));
}

TEST_F(ModelCsv, AStateWithNoRowsEndsTheEpisodeOnlyWithoutATerminalColumn) {
  EXPECT_THAT(load("a,go,b,1,2\n", ",reward").outcomes(0, 0), ElementsAre(Outcome{1, 1, 2, true}));
  EXPECT_THAT(loading("a,go,a,1,2,0\na,stop,b,1,2,0\n"), IsRefused("m.csv, line 3", "\"b\""));
}

TEST_F(ModelCsv, AnotherSpellingOfAStateDoesNotEndTheEpisode) {
  EXPECT_THAT(loading("home,go,Home,1\n", ""), IsRefused("line 2", "\"Home\"", "\"home\""));
  EXPECT_THAT(loading("1,go,01,1\n", ""), IsRefused("line 2", "\"01\"", "\"1\""));
  EXPECT_THAT(states(load("1,go,01,1\n01,go,1,1\n", "")), ElementsAre("1", "01"));
}

TEST_F(ModelCsv, AnAccentIsTheSameHoweverItIsEncoded) {
  EXPECT_THAT(states(load("caf\u00E9,go,cafe\u0301,1\n", "")), ElementsAre("café"));
  EXPECT_THAT(loading("été,go,Été,1\n", ""), IsRefused("line 2", "spell them alike"));
}

TEST_F(ModelCsv, AStepColumnGivesATableForEachStepAndTheHorizon) {
  const Mdp mdp = load("a,go,b,1,5,0\nb,go,a,1,7,1\n", ",reward,step");
  EXPECT_EQ(mdp.horizon(), 2U);
  EXPECT_THAT(mdp.outcomes(1, 0, {.step = 1}), ElementsAre(Outcome{1, 0, 7}));
  EXPECT_EQ(load("a,go,a,1,0\n", ",step").horizon(), 1U);
  EXPECT_THAT(loading("a,go,a,1,1\n", ",step"), IsRefused("line 2", "no row has step 0"));
  EXPECT_THAT(loading("a,go,a,1,0\na,go,a,1,2000000000\n", ",step"), IsRefused("line 3", "step 1"));
  EXPECT_THAT(loading("a,go,a,1,0\nb,go,a,1,1\n", ",step"), IsRefused("line 2", "at step 1"));
}

TEST_F(ModelCsv, ABadValueIsRefusedWithItsLine) {
  const std::string good = "a,go,a,1,0,0\n";
  EXPECT_THAT(loading(good + "a,x,a,0.6,0,0\na,x,a,0.6,1,0\n"),
              IsRefused("m.csv, line 3", "state a, action x", "1.2"));
  EXPECT_THAT(loading(good + "a,x,a,-0.2,0,0\n"), IsRefused("line 3", "probability", "-0.2"));
  EXPECT_THAT(loading(good + "a,x,a,,0,0\n"), IsRefused("line 3", "probability is empty"));
  EXPECT_THAT(loading(good + "a,x,a,1,nan,0\n"), IsRefused("line 3", "reward", "nan"));
  EXPECT_THAT(loading(good + "a,x,a,1,1e39,0\n"), IsRefused("line 3", "float32"));
  EXPECT_THAT(loading(good + "a,x,a,1,0,2\n"), IsRefused("line 3", "terminal", "\"2\""));
  EXPECT_THAT(loading(good + ",x,a,1,0,0\n"), IsRefused("line 3", "state is empty"));
  EXPECT_THAT(loading(",,a,1\n"), IsRefused("line 2", "no row has a state"));
}

TEST_F(ModelCsv, AnyNameSurvivesARoundTrip) {
  const std::vector<std::string> names{"=1+1", "'=1+1", "-1",         "-x",   "@a",   "+",    "'",
                                       "a,b",  "a;b",   "say \"hi\"", "a\nb", "状態", "#hash"};
  const auto count = static_cast<std::uint32_t>(names.size());
  MdpBuilder builder(count, 1);
  builder.name_states(Names(names)).name_actions(Names({"=go"})).add_start(3);
  for (std::uint32_t state = 0; state < count; ++state) {
    builder.add(state, 0, {.next_state = (state + 1) % count, .reward = -1.234});
  }
  for (const char* file : {"m.csv", "m.tsv"}) {
    save_mdp(path(file), builder.build());
    expect_same_tables(load_mdp(path(file)), builder.build());
  }
}

TEST_F(ModelCsv, SavesStepsAndTheStart) {
  const Mdp mdp = load("a,go,b,1,0.1,0,0\nb,go,a,1,7,1,1\n", ",reward,terminal,step");
  save_mdp(path("out.csv"), mdp);
  EXPECT_EQ(read("out.csv"),
            "step,state,action,next_state,probability,reward,terminal\n"
            ",,,a,1,,\n0,a,go,b,1,0.1,0\n1,b,go,a,1,7,1\n");
  expect_same_tables(load_mdp(path("out.csv")), mdp);
}

TEST_F(ReferenceData, TaxiLoadsWithItsStartDistribution) {
  const Mdp taxi = load_mdp(data("gymnasium/taxi.csv"));
  EXPECT_EQ(taxi.states(), 500U);
  EXPECT_EQ(taxi.actions(), 6U);
  EXPECT_THAT(taxi.start(), testing::Contains(testing::DoubleNear(1.0 / 300, 1e-15)).Times(300));
  EXPECT_THAT(taxi.outcomes(16, 5), ElementsAre(Outcome{1, 0, 20, true}));
}

}  // namespace
}  // namespace rollcast::test
