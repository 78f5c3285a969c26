#include <array>
#include <cstdint>
#include <vector>

#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>
#include <rollcast/simulate.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast::test {
namespace {

using Logs = Files;
using Solutions = Files;
using testing::ElementsAre;
using testing::HasSubstr;

const Context kContext = Context::reference();

/// From a, "go" pays `reward` and leads to b, from which it ends the episode in c. "quit" pays 2.
Mdp path_paying(double reward) {
  MdpBuilder builder(3, 2);
  builder.name_states(Names({"a", "b", "c"})).name_actions(Names({"go", "quit"}));
  builder.add(0, 0, {1, 1, reward}).add(0, 1, {1, 2, 2}).add(1, 0, {1, 2, 1});
  return builder.end_in(2).build();
}

Mdp two_paths() { return Mdp::stack(std::array{path_paying(1), path_paying(0)}); }

Trajectories record(const Mdp& mdp, const Policy& policy, std::uint64_t envs, std::uint64_t steps) {
  return Simulator(kContext, mdp, policy, {.envs = envs}).record(steps);
}

TEST_F(Logs, NumberEpisodesEnvironmentsAndInstancesAcrossChunks) {
  const Mdp batch = two_paths();
  const Policy go = Policy::deterministic(batch, {0, 0, 0});
  LogWriter log(path("log.csv"), 2);
  for (std::uint32_t instance = 0; instance < 2; ++instance) {
    Simulator simulator(kContext, batch.slice(instance), go, {});
    log.begin(batch.slice(instance), go);
    log.append(simulator.record(1));
    log.append(simulator.record(2));
  }
  log.commit();
  EXPECT_EQ(
      read("log.csv"),
      "episode,step,state,action,reward,next_state,terminated,truncated,propensity,env,instance\n"
      "0,0,a,go,1,b,0,0,1,0,0\n0,1,b,go,1,c,1,0,1,0,0\n1,0,a,go,1,b,0,0,1,0,0\n"
      "2,0,a,go,0,b,0,0,1,1,1\n2,1,b,go,1,c,1,0,1,1,1\n3,0,a,go,0,b,0,0,1,1,1\n");
}

TEST_F(Logs, HoldTheRecordAndEachPropensityInANpz) {
  const RandomModel model{.actions = 4, .steps = 3, .all_available = false};
  RandomModel other = model;
  other.seed = 2;
  const Mdp batch = Mdp::stack(std::array{model.build(), other.build()});
  const Mdp complete = RandomModel{}.build();
  const std::array<std::pair<Mdp, Policy>, 4> cases{
      {{batch, Policy::uniform()},
       {batch.slice(1), random_policy(batch.slice(1), 3)},
       {complete, Policy::uniform()},
       {complete, random_policy(complete)}}};
  for (const auto& [mdp, policy] : cases) {
    // More than one block, and blocks that end in the middle of a step.
    const Trajectories steps = record(mdp, policy, 6, 3000);
    LogWriter log(path("log.npz"), mdp, policy);
    log.append(steps);
    log.commit();

    const auto saved = read_npz(path("log.npz"));
    const auto step = saved.at("step").as<std::uint32_t>();
    const auto env = saved.at("env").as<std::uint32_t>();
    const auto action = saved.at("action").as<std::uint8_t>();
    const auto reward = saved.at("reward").as<float>();
    const auto propensity = saved.at("propensity").as<double>();
    ASSERT_EQ(propensity.size(), 18'000U);
    for (std::size_t i = 0; i < propensity.size(); ++i) {
      const Transition taken = steps.at(i / 6, i % 6);
      const At at{step[i], env[i] * mdp.instances() / 6};
      ASSERT_EQ(env[i], i % 6);
      ASSERT_EQ(action[i], taken.action);
      ASSERT_EQ(reward[i], taken.reward);
      ASSERT_EQ(propensity[i], policy.probabilities(mdp, taken.state, at)[taken.action]);
      if (i + 6 >= step.size()) continue;
      ASSERT_EQ(step[i + 6], taken.terminated || taken.truncated ? 0 : step[i] + 1);
    }
    EXPECT_EQ(saved.contains("instance"), mdp.steps() == 3);
  }
}

TEST_F(Logs, NameTheObservations) {
  MdpBuilder builder(1, 1);
  builder.observe(2, Names({"dark", "light"})).add(0, 0, {.observation = 1});
  const Mdp mdp = builder.build();
  LogWriter log(path("log.csv"), mdp, Policy::uniform());
  log.append(record(mdp, Policy::uniform(), 1, 2));
  log.commit();
  EXPECT_THAT(read("log.csv"), testing::EndsWith("env,observation,next_observation\n"
                                                 "0,0,0,0,0,0,0,0,1,0,dark,light\n"
                                                 "0,1,0,0,0,0,0,0,1,0,light,light\n"));
}

TEST_F(Logs, FindAPropensityByWhatThePolicySees) {
  const Mdp mdp = RandomModel{.observations = 20}.build();
  for (const Policy& policy : {random_observing_policy(mdp), random_policy(mdp)}) {
    const Trajectories steps = record(mdp, policy, 1, 500);
    LogWriter log(path("log.npz"), mdp, policy);
    log.append(steps);
    log.commit();
    const auto saved = read_npz(path("log.npz"));
    const auto observation = saved.at("observation").as<std::uint8_t>();
    const auto next_observation = saved.at("next_observation").as<std::uint8_t>();
    const auto propensity = saved.at("propensity").as<double>();
    for (std::size_t i = 0; i < 500; ++i) {
      const Transition taken = steps.at(i, 0);
      const std::uint32_t seen = policy.shape().observes ? taken.observation : taken.state;
      ASSERT_EQ(observation.at(i), taken.observation);
      ASSERT_EQ(next_observation.at(i), taken.next_observation);
      ASSERT_EQ(propensity.at(i), policy.probabilities(mdp, seen)[taken.action]);
    }
  }
}

TEST_F(Logs, RefuseRecordsOfAnotherSimulator) {
  const Mdp mdp = path_paying(1);
  const Policy uniform = Policy::uniform();
  LogWriter log(path("log.npz"));
  EXPECT_THAT([&] { log.append(record(mdp, uniform, 2, 1)); }, IsRefused("begin"));
  log.begin(mdp, uniform);
  log.append(record(mdp, uniform, 2, 1));
  EXPECT_THAT([&] { log.append(record(mdp, uniform, 3, 1)); }, IsRefused("3 environments"));
  EXPECT_THAT([&] { log.append(record(RandomModel{}.build(), uniform, 2, 50)); },
              IsRefused("recorded state", "0 to 2"));
  EXPECT_THAT([&] { log.begin(self_loop(0), uniform); }, IsRefused("other states"));
  EXPECT_THAT([&] { log.begin(two_paths().slice(1), uniform); }, IsRefused("one instance"));
}

TEST_F(Solutions, AreTheSameFileInChunksAndWhole) {
  const Mdp batch = two_paths();
  for (const std::string extension : {".csv", ".npz"}) {
    SolutionWriter whole(path("whole" + extension));
    whole.append(batch, solve(kContext, batch));
    whole.commit();
    SolutionWriter chunks(path("chunks" + extension), 2);
    for (const Mdp& chunk : {batch.slice(0), batch.slice(1)})
      chunks.append(chunk, solve(kContext, chunk));
    chunks.commit();
    EXPECT_EQ(read("chunks" + extension), read("whole" + extension));
  }
  EXPECT_EQ(
      read("whole.csv"),
      "instance,state,action,value\n0,a,quit,2\n0,b,go,1\n0,c,,0\n1,a,quit,2\n1,b,go,1\n1,c,,0\n");
  const auto saved = read_npz(path("whole.npz"));
  EXPECT_THAT(saved.at("instance").as<std::uint64_t>(), ElementsAre(0, 1));
  EXPECT_THAT(saved.at("action").as<std::int8_t>(), ElementsAre(1, 0, -1, 1, 0, -1));
  EXPECT_THAT(saved.at("value").as<double>(), ElementsAre(2, 1, 0, 2, 1, 0));
  EXPECT_THAT(saved.at("start_value").as<double>(), ElementsAre(2, 2));
  EXPECT_THAT(saved.at("optimal").header, HasSubstr("(2, 1, 3, 2)"));
  EXPECT_THAT(saved.at("optimal").as<std::uint8_t>(),
              ElementsAre(1, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0));
}

TEST_F(Solutions, MustFitTheirChunkAndFollowTheLast) {
  const Mdp batch = two_paths();
  const Solution solution = solve(kContext, batch);
  SolutionWriter file(path("s.npz"));
  EXPECT_THAT([&] { file.append(batch.slice(0), solution); }, IsRefused("for 2 instances"));
  file.append(batch, solution);
  EXPECT_THAT([&] { file.append(batch, solution); }, IsRefused("expected instance 2"));
}

TEST_F(Solutions, ValuesGoByTheInstancesNumberAndTheStep) {
  const Mdp second = two_paths().slice(1).with_horizon(2);
  save_values(path("v.csv"), second, evaluate(kContext, second, Policy::uniform()));
  EXPECT_EQ(read("v.csv"),
            "instance,step,state,value\n1,0,a,1.5\n1,0,b,1\n1,0,c,0\n1,1,a,1\n1,1,b,1\n1,1,c,0\n");
}

TEST_F(Solutions, ValuesOfAPolicyThatObservesGoByTheObservationToo) {
  MdpBuilder builder(1, 2);
  builder.observe(3, Names({"dark", "light", "never"}));
  builder.add_start(0, 0.5, 0).add_start(0, 0.5, 1);
  builder.add(0, 0, {1, 0, 1, true}).add(0, 1, {1, 0, 5, true});
  const Mdp mdp = builder.build();
  const Values values =
      evaluate(kContext, mdp, Policy::deterministic(mdp, {0, 1, 0}, {.observes = true}));
  save_values(path("v.csv"), mdp, values);
  EXPECT_EQ(read("v.csv"), "state,observation,value\n0,dark,1\n0,light,5\n");
  save_values(path("v.npz"), mdp, values);
  const auto saved = read_npz(path("v.npz"));
  EXPECT_THAT(saved.at("value").header, HasSubstr("(1, 1, 1, 3)"));
  EXPECT_THAT(saved.at("value").as<double>(), ElementsAre(1, 5, testing::IsNan()));
  EXPECT_THAT([&] { save_values(path("v.csv"), path_paying(1), values); },
              IsRefused("for 3 observations; expected 0"));
}

}  // namespace
}  // namespace rollcast::test
