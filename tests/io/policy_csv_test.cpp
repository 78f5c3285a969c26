#include <string>

#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>

#include "io/files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

/// State 10 has a choice, state 20 has one action, and state 30 has none.
Mdp corridor() {
  MdpBuilder builder(3, 2);
  builder.name_states(Names({"10", "20", "30"})).name_actions(Names({"-", "+"}));
  builder.add(0, 0, {.next_state = 0}).add(0, 1, {.next_state = 1});
  builder.add(1, 1, {.next_state = 2, .terminal = true});
  return builder.build();
}

class PolicyCsv : public Files {
 protected:
  Policy load(const std::string& text) { return load_policy(write("p.csv", text), mdp_); }
  auto loading(const std::string& text) {
    return [=, this] { load(text); };
  }

  Mdp mdp_ = corridor();
};

TEST_F(PolicyCsv, NeedsNoProbabilityAndNoRowWhereThereIsNoChoice) {
  const Policy policy = load("state,action\n10.0,+\n30,-\n");
  EXPECT_THAT(policy.probabilities(mdp_, 0), ElementsAre(0, 1));
  EXPECT_THAT(policy.probabilities(mdp_, 1), ElementsAre(0, 1));
}

TEST_F(PolicyCsv, ReadsProbabilities) {
  const Policy policy = load("Action;State;Probability\n-;10;0,25\n+;10;75%\n-;20;0\n+;20;1\n");
  EXPECT_THAT(policy.probabilities(mdp_, 0), ElementsAre(0.25, 0.75));
}

TEST_F(PolicyCsv, RefusesWhatDoesNotFitTheModel) {
  EXPECT_THAT(loading("state,action\n20,+\n"), IsRefused("p.csv", "no row for state 10"));
  EXPECT_THAT(loading("state,action\n0,+\n"), IsRefused("line 2", "state \"0\"", "10, 20, 30"));
  EXPECT_THAT(loading("state,action\n10,up\n"), IsRefused("line 2", "action \"up\"", "-, +"));
  EXPECT_THAT(loading("state,action\n10,+\n20,-\n"), IsRefused("line 3", "unavailable"));
  EXPECT_THAT(loading("state,action\n10,+\n10,-\n"), IsRefused("line 2", "sum to 2"));
  EXPECT_THAT(loading("state,action,prob\n10,+,1\n"), IsRefused("line 1", "\"prob\""));
}

TEST_F(PolicyCsv, StepsMustCoverTheHorizon) {
  const std::string text = "step,state,action\n0,10,-\n1,10,+\n";
  EXPECT_THAT(loading(text), IsRefused("p.csv", "horizon of at most 2", "unlimited"));
  mdp_ = mdp_.with_horizon(2);
  EXPECT_THAT(load(text).probabilities(mdp_, 0, {.step = 0}), ElementsAre(1, 0));
  EXPECT_THAT(load(text).probabilities(mdp_, 0, {.step = 1}), ElementsAre(0, 1));
  EXPECT_THAT(loading("step,state,action\n0,10,-\n"), IsRefused("horizon of at most 1"));
  EXPECT_THAT(loading("step,state,action\n0,10,-\n1,20,+\n"), IsRefused("state 10 at step 1"));
}

TEST_F(PolicyCsv, SavesInTheUsersNamesAndReadsThemBack) {
  save_policy(path("p.csv"), mdp_, Policy::uniform());
  EXPECT_EQ(read("p.csv"), "state,action,probability\n10,'-,0.5\n10,'+,0.5\n20,'+,1\n");
  EXPECT_THAT(load_policy(path("p.csv"), mdp_).probabilities(mdp_, 0), ElementsAre(0.5, 0.5));
}

TEST_F(PolicyCsv, SavesEachStepIfTheAvailableActionsChange) {
  mdp_ = MdpBuilder(1, 2, 2).add(0, 0, {}, 0).add(0, 1, {}, 1).build();
  save_policy(path("p.csv"), mdp_, Policy::uniform());
  EXPECT_EQ(read("p.csv"), "step,state,action,probability\n0,0,0,1\n1,0,1,1\n");
  EXPECT_EQ(load_policy(path("p.csv"), mdp_).shape().steps, 2U);
}

}  // namespace
}  // namespace rollcast::test
