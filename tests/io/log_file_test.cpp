#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

const std::string kHeader =
    "episode,step,state,action,reward,next_state,terminated,truncated,propensity\n";
const Context kCpu = Context::cpu();

class LogFile : public Files {
 protected:
  Log load(const std::string& text, const LoadLogOptions& options = {}) {
    return load_log(write("log.csv", text), options);
  }
  auto loading(const std::string& rows, const LoadLogOptions& options = {}) {
    return [=, this] { load(kHeader + rows, options); };
  }
};

TEST_F(LogFile, ReadsEpisodesOfUnequalLengthInAnyOrder) {
  const Log log = load(
      kHeader + "ann,2,b,y,3,end,TRUE,,1/2\nbob,1,a,x,1,end,1,0,25%\nann,1,a,y,0,b,0,0,0.75\n");
  EXPECT_THAT(states(log.tables), ElementsAre("b", "end", "a"));
  EXPECT_THAT(log.episodes, ElementsAre(LoggedEpisode{2}, LoggedEpisode{1}));
  EXPECT_THAT(log.steps, ElementsAre(LoggedStep{2, 0, 0, 0, 0.75}, LoggedStep{0, 0, 3, 1, 0.5},
                                     LoggedStep{2, 1, 1, 1, 0.25}));
  EXPECT_FALSE(log.tables.horizon());
}

TEST_F(LogFile, EpisodesWithoutFlagsAreCutWhereTheirLengthsPileUp) {
  const auto repeated = [](const std::string& rows) {
    std::string text = "step,state,action,reward\n";
    for (int i = 0; i < 10; ++i) text += rows;
    return text;
  };
  const Log cut = load(repeated("0,a,x,1\n1,b,x,2\n2,a,x,3\n"));
  EXPECT_EQ(cut.episodes.back().ending, Ending::kTruncated);
  EXPECT_EQ(cut.tables.horizon(), 3);
  EXPECT_EQ(load(repeated("0,a,x,1\n1,b,x,2\n")).episodes.back().ending, Ending::kTerminated);
  const Log endless = load("step,state,action,reward\n0,0,0,0\n1,0,0,0\n", {.model = riverswim()});
  EXPECT_EQ(endless.episodes.back().ending, Ending::kTruncated);
}

TEST_F(LogFile, AnEnvironmentThatGoesOnAfterAnUnfinishedEpisodeIsNoWindow) {
  EXPECT_THAT(load("env,episode,action,reward,terminated\nprod,0,x,1,0\nprod,1,x,1,1\n").episodes,
              ElementsAre(LoggedEpisode{1, Ending::kUnfinished}, LoggedEpisode{1}));
}

TEST_F(LogFile, ABanditsPolicyNeedsNoStates) {
  const auto policy = write("policy.csv", "action,probability\nx,0.25\ny,0.75\n");
  const Log log = load("action,reward\nx,1\n", {.policy = policy});
  EXPECT_THAT(load_policy(policy, log.tables).probabilities(log.tables, 0),
              ElementsAre(0.25, 0.75));
}

TEST_F(LogFile, FindsEpisodesAndNextStatesWithoutTheirColumns) {
  const Log by_steps = load("step,state,action,reward\n0,a,x,1\n1,b,x,2\n0,a,x,3\n");
  EXPECT_THAT(by_steps.episodes, ElementsAre(LoggedEpisode{2}, LoggedEpisode{1}));
  EXPECT_EQ(by_steps.steps[0].next_state, 1);
  EXPECT_EQ(load("state,action,reward,terminated\na,x,1,0\nb,x,2,1\na,x,3,1\n").episodes,
            by_steps.episodes);
  EXPECT_EQ(load("action,reward\nx,1\ny,0\nx,1\n").episodes.size(), 3);
}

TEST_F(LogFile, SurvivesARoundTripThroughEachFormat) {
  const Mdp lake = frozenlake().with_horizon(6);
  const Log sampled = sample_log(kCpu, lake, Policy::uniform(), {.episodes = 5000});
  for (const char* name : {"log.csv", "log.npz"}) {
    save_log(path(name), sampled);
    const Log loaded = load_log(path(name), {.model = lake.with_horizon({})});
    EXPECT_EQ(loaded.steps, sampled.steps);
    EXPECT_EQ(loaded.episodes, sampled.episodes);
    EXPECT_EQ(loaded.tables.horizon(), 6);
  }
}

// Half of the episodes take 1 step and half take 10, so that a window of 12 mostly ends short ones.
TEST_F(LogFile, AWindowOfStepsGivesUnbiasedEstimates) {
  MdpBuilder builder(10, 1);
  builder.add(0, 0, {0.5, 0, 1, true}).add(0, 0, {0.5, 1, 1});
  for (std::uint32_t state = 1; state < 10; ++state)
    builder.add(state, 0, {1, (state + 1) % 10, 1, state == 9});
  const Mdp mdp = builder.build();
  for (const char* name : {"log.csv", "log.npz"}) {
    LogWriter writer(path(name), mdp, Policy::uniform());
    writer.append(Simulator(kCpu, mdp, Policy::uniform(), {.envs = 2000}).record(12));
    writer.commit();
    const OffPolicyEstimate seen =
        evaluate_off_policy(kCpu, load_log(path(name)), Policy::uniform()).per_decision;
    EXPECT_NEAR(seen.value, 5.5, 4 * seen.standard_error);
    EXPECT_LT(seen.standard_error, 0.1);
    EXPECT_TRUE(seen.reliable);
  }
}

TEST_F(LogFile, ABanditsHistoryIsEpisodesOfOneStep) {
  const Bandit bandit = open_bandit("contextual:arms=2,means=1/0/0/1");
  const PlayResult played =
      play(kCpu, bandit, agents::EpsilonGreedy{0.5}, {.runs = 20, .rounds = 100, .record = true});
  ASSERT_TRUE(played.history);
  const auto best = write("best.csv", "state,action\n0,0\n1,1\n");
  for (const char* name : {"log.csv", "log.npz"}) {
    save_history(path(name), bandit, *played.history);
    const Log log = load_log(path(name), {.policy = best});
    EXPECT_EQ(log.episodes.size(), 2000);
    EXPECT_NEAR(evaluate_off_policy(kCpu, log, load_policy(best, log.tables)).doubly_robust.value,
                1, 1e-12);
  }
}

TEST_F(LogFile, APolicyMayNameWhatTheLogDoesNot) {
  const std::string rows = kHeader + "0,0,2,0,1,2,1,0,0.5\n";
  const auto table = write("p.csv", "state,action\n2,3\n7,0\n");
  const Log named = load(rows, {.policy = table});
  EXPECT_THAT(actions(named.tables), ElementsAre("0", "3"));
  EXPECT_THAT(load_policy(table, named.tables).probabilities(named.tables, 0), ElementsAre(0, 1));

  const auto array =
      write("p.npy", npy("4, 2", std::vector{0.0, 0.0, 0.0, 0.0, 0.25, 0.75, 1.0, 0.0}));
  const Log numbered = load(rows, {.policy = array});
  EXPECT_THAT(load_policy(array, numbered.tables).probabilities(numbered.tables, 2),
              ElementsAre(0.25, 0.75));
  EXPECT_THAT(loading("0,0,1,1,1,2,1,0,0.5\n", {.policy = array}),
              IsRefused("p.npy", "may count from 1"));
  EXPECT_THAT(loading("0,0,a,0,1,a,1,0,0.5\n", {.policy = array}),
              IsRefused("p.npy", "goes by numbers"));
}

TEST_F(LogFile, GivesCloningItsLabels) {
  const DataSet data =
      load_data_set(write("log.csv", "state,action\n3,1\n3,1\n0,2\n"), frozenlake());
  EXPECT_THAT(data.counts, ElementsAre(LabelCount{.state = 0, .label = 2},
                                       LabelCount{.state = 3, .label = 1, .count = 2}));
  EXPECT_THAT(
      [&] { return load_data_set(write("log.csv", "state,label,action\n3,1,0\n"), frozenlake()); },
      IsRefused("\"label\""));
}

TEST_F(LogFile, RefusesByRowAndCause) {
  const std::string first = "0,0,a,x,1,b,0,0,0.5\n";
  EXPECT_THAT(loading(first + "0,1,b,x,1,a,1,0,0\n"),
              IsRefused("log.csv, line 3", "propensity is 0"));
  EXPECT_THAT(loading(first + "0,1,b,x,1,a,1,0,-0.69\n"),
              IsRefused("line 3", "-0.69", "logarithm"));
  EXPECT_THAT(loading(first + "0,2,b,x,1,a,1,0,1\n"), IsRefused("line 3", "step 2 follows step 0"));
  EXPECT_THAT(loading(first + first), IsRefused("line 3", "step 0 follows step 0"));
  EXPECT_THAT(loading(first + "0,1,c,x,1,a,1,0,1\n"), IsRefused("line 3", "led to \"b\""));
  EXPECT_THAT(loading("0,0,a,x,1,b,1,0,1\n0,1,b,x,1,a,1,0,1\n"),
              IsRefused("line 2", "has later rows"));
  EXPECT_THAT(loading(first + "1,4,b,x,1,a,1,0,1\n"), IsRefused("line 3", "begins at step 4"));
  EXPECT_THAT(loading("0,0,0,7,1,1,0,0,1\n", {.model = frozenlake()}),
              IsRefused("line 2", "no action \"7\""));
  EXPECT_THAT([&] { load("state,action,reward,done\na,x,1,1\n"); },
              IsRefused("\"done\"", "terminated"));
  EXPECT_THAT([&] { load("action,reward,instance\nx,1,0\nx,1,1\n"); },
              IsRefused("line 3", "second instance"));

  const std::vector<double> two{1, 0};
  write_npz(
      path("log.npz"),
      {{"action", npy("2,", two)}, {"reward", npy("2,", two)}, {"propensity", npy("2,", two)}});
  EXPECT_THAT([&] { return load_log(path("log.npz")); },
              IsRefused("log.npz: row 1", "propensity is 0"));
}

TEST_F(LogFile, ALargeTableIsTheSameOnAnyThreadsAndBlamesItsFirstBadLine) {
  constexpr int kStates = 30'000;
  std::string text = "state,action,next_state,probability\n";
  for (int state = 0; state < kStates; ++state)
    text += fmt::format("\"s\n{}\",go,\"s\n{}\",1\n", state, state * 7 % kStates);
  const Mdp mdp = load_mdp(write("m.csv", text), {.threads = 3});
  EXPECT_EQ(mdp.state_names()[kStates - 1], "s\n29999");
  EXPECT_EQ(mdp.outcomes(kStates - 1, 0).at(0).next_state, kStates - 7);
  const auto bad = write("m.csv", text + "a,go,a,x\n" + text + "a,go,a,y\n");
  EXPECT_THAT([&] { return load_mdp(bad, {.threads = 3}); }, IsRefused("line 90002", "\"x\""));
}

}  // namespace
}  // namespace rollcast::test
