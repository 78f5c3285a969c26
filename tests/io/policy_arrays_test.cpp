#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <unistd.h>

#include <rollcast/envs.hpp>
#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PolicyFiles : public Files {
 protected:
  Policy load(const std::string& bytes) { return load_policy(write("p.npy", bytes), mdp_); }
  auto loading(const std::string& bytes) {
    return [=, this] { load(bytes); };
  }

  /// State 0 has two actions, and the others have one and none.
  Mdp mdp_ = MdpBuilder(3, 2).add(0, 0, {}).add(0, 1, {1, 1}).add(1, 1, {1, 2}).end_in(2).build();
};

Mdp four_instances(std::uint32_t steps) {
  return random_batch({.steps = steps, .all_available = false, .seed = 0}, 4).with_discount(0.9);
}

/// `actual` acts in `part` as `expected` does in the same instances of `whole`.
void expect_same_acts(const Policy& actual, const Mdp& part, const Policy& expected,
                      const Mdp& whole) {
  const auto first = static_cast<std::uint32_t>(part.first_instance() - whole.first_instance());
  ASSERT_EQ(actual.shape().observes, expected.shape().observes);
  const std::uint32_t rows = actual.shape().observes ? part.observations() : part.states();
  for (std::uint32_t instance = 0; instance < part.instances(); ++instance) {
    for (std::uint32_t step = 0; step < part.horizon().value_or(1); ++step) {
      for (std::uint32_t state = 0; state < rows; ++state) {
        ASSERT_THAT(
            actual.probabilities(part, state, {step, instance}),
            testing::Pointwise(testing::DoubleEq(),
                               expected.probabilities(whole, state, {step, first + instance})));
      }
    }
  }
}

TEST_F(PolicyFiles, ReadActionsOrProbabilitiesAndIgnoreStatesWithNoAction) {
  EXPECT_THAT(load(npy<std::int64_t>("3,", {1, 1, -1}, "<i8")).probabilities(mdp_, 0),
              ElementsAre(0, 1));
  EXPECT_THAT(load(npy("3, 2", {0.25, 0.75, 0, 1, 0, 0})).probabilities(mdp_, 0),
              ElementsAre(0.25, 0.75));
  EXPECT_THAT(load(npy("3, 2", {0.25, 0, NAN, 0.75, 1, NAN}, ">f8", true)).probabilities(mdp_, 0),
              ElementsAre(0.25, 0.75));
  const std::string per_step = npy("2, 3, 2", {1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0});
  EXPECT_THAT(loading(per_step), IsRefused("p.npy", "horizon of at most 2"));
  mdp_ = mdp_.with_horizon(2);
  EXPECT_THAT(load(per_step).probabilities(mdp_, 0, {.step = 1}), ElementsAre(0, 1));
  mdp_ = Mdp::stack(std::array{mdp_, mdp_});
  EXPECT_THAT(loading(per_step), IsRefused("[instances, steps, S, A]"));
}

TEST_F(PolicyFiles, RefuseWhatDoesNotFitTheModel) {
  EXPECT_THAT(loading(npy("3,", {0.5, 1, 0})), IsRefused("p.npy", "state 0 is 0.5", "0 to 1"));
  EXPECT_THAT(loading(npy("3,", {-1, 1, 0})), IsRefused("state 0 is -1"));
  EXPECT_THAT(loading(npy("3,", {0, 0, 0})), IsRefused("state 1", "unavailable"));
  EXPECT_THAT(loading(npy("2, 3", {1, 0, 0, 0, 1, 0})), IsRefused("[2, 3]", "[3, 2]"));
  EXPECT_THAT(loading(npy("0, 3, 2", {})), IsRefused("steps"));
  EXPECT_THAT(loading(npy("3, 2", {0.6, 0.6, 0, 1, 0, 0})), IsRefused("state 0", "sum to 1.2"));
  EXPECT_THAT(loading(npy("3,", {0, 1})), IsRefused("cut short"));
  EXPECT_THAT(loading(""), IsRefused("numpy.save"));
}

TEST_F(PolicyFiles, SaveTheSmallestShapeThatServes) {
  save_policy(path("p.npy"), mdp_, Policy::deterministic(mdp_, {0, 1, 0}));
  EXPECT_THAT(read("p.npy"), HasSubstr("'<i4', 'fortran_order': False, 'shape': (3,)"));
  save_policy(path("p.npy"), mdp_, Policy::uniform());
  EXPECT_THAT(read("p.npy"), HasSubstr("'<f8', 'fortran_order': False, 'shape': (3, 2)"));
}

TEST_F(PolicyFiles, ComeBackFromEveryFormat) {
  const Mdp stepped = four_instances(3).slice(2);
  const Mdp complete = Mdp::stack(std::vector(3, RandomModel{}.build().with_horizon(3)));
  std::vector<std::pair<Mdp, Policy>> cases{{mdp_, Policy::deterministic(mdp_, {1, 1, 0})},
                                            {stepped, random_policy(stepped, 3)},
                                            {complete, random_policy(complete, 3)}};
  for (const Mdp& batch : {four_instances(1).slice(1, 3), four_instances(3)}) {
    cases.emplace_back(batch, Policy::uniform());
    cases.emplace_back(batch, solve(Context::reference(), batch).policy);
  }
  for (const auto& [mdp, policy] : cases) {
    for (const char* name : {"p.csv", "p.npy", "p.npz"}) {
      SCOPED_TRACE(name);
      save_policy(path(name), mdp, policy);
      expect_same_acts(load_policy(path(name), mdp), mdp, policy, mdp);
    }
  }
}

TEST_F(PolicyFiles, ASolutionLoadsForItsBatchOrAnyPartOfIt) {
  for (const Mdp& family :
       {four_instances(1), four_instances(3), Mdp::stack(std::vector(4, mdp_))}) {
    const Mdp batch = family.slice(1, 3);
    const Solution solution = solve(Context::reference(), batch);
    for (const char* name : {"s.csv", "s.npz"}) {
      SolutionWriter file(path(name));
      file.append(batch, solution);
      file.commit();
      for (const Mdp& part : {batch, batch.slice(1), batch.slice(1, 2)}) {
        expect_same_acts(load_policy(path(name), part), part, solution.policy, batch);
      }
      EXPECT_THAT([&] { return load_policy(path(name), family); }, IsRefused(name, "instance"));
    }
    write_npz(path("deflated.npz"), read_members(path("s.npz")));
    expect_same_acts(load_policy(path("deflated.npz"), batch.slice(2)), batch.slice(2),
                     solution.policy, batch);
  }
}

TEST_F(PolicyFiles, GiveEachChunkItsOwnTablesInAnyOrder) {
  const Mdp batch = four_instances(3).with_horizon(2);
  const Policy best = solve(Context::reference(), four_instances(3)).policy;
  for (const char* name : {"p.csv", "p.npy", "p.npz"}) {
    SCOPED_TRACE(name);
    save_policy(path(name), four_instances(3), best);
    PolicyFile file(path(name), Family(batch));
    for (const Mdp& chunk :
         {batch.slice(0), batch.slice(2, 2), batch.slice(1, 2), batch.slice(3), batch}) {
      expect_same_acts(file.load(chunk), chunk, best, batch);
    }
    EXPECT_THAT([&] { return PolicyFile(path(name), Family(batch.slice(1))).load(batch); },
                IsRefused("instances 0 to 3", "1 to 1"));
  }
  EXPECT_THAT([&] { return load_policy(path("p.npy"), batch.slice(1, 2)); },
              IsRefused("2 instances"));
}

TEST_F(PolicyFiles, AreOpenedOnceForChunksInOrder) {
  const Family family = garnet({.states = 4}, {.count = 6, .first = 1ULL << 40}).with_discount(0.5);
  const Context context = Context::reference();
  const Mdp batch = family.make_all(context);
  const Policy best = solve(context, batch).policy;
  for (const char* name : {"p.csv", "p.npy", "p.npz"}) {
    save_policy(path(name), batch, best);
    PolicyFile file(path(name), family);
    for (const std::uint64_t offset : {0, 2, 4}) {
      const Mdp chunk = family.make(context, offset, 2);
      expect_same_acts(file.load(chunk), chunk, best, batch);
      std::filesystem::remove(path(name));
    }
  }
}

TEST_F(PolicyFiles, ServeChunksFromShuffledRowsPipesAndFortranOrder) {
  const Mdp batch = Mdp::stack(std::vector(2, mdp_));
  const Policy expected = Policy::deterministic(batch, {0, 1, 0, 1, 1, 0}, {.instances = 2});
  const std::string shuffled = "instance,state,action\n1,0,1\n0,0,0\n1,1,1\n";
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  ASSERT_EQ(::write(ends[1], shuffled.data(), shuffled.size()), std::ssize(shuffled));
  ::close(ends[1]);
  const std::string fortran = npy("2, 1, 3, 2", {1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0}, "<f8", true);
  for (const std::filesystem::path& source :
       {write("p.csv", shuffled), write("p.npy", fortran),
        std::filesystem::path("/dev/fd") / std::to_string(ends[0])}) {
    PolicyFile file(source, Family(batch));
    for (const Mdp& chunk : {batch.slice(0), batch.slice(1)}) {
      expect_same_acts(file.load(chunk), chunk, expected, batch);
    }
  }
  ::close(ends[0]);
}

TEST_F(PolicyFiles, DamageOutsideTheWantedTablesIsNoticed) {
  const Mdp batch = four_instances(1);
  save_policy(path("p.npz"), batch, Policy::uniform());
  const std::string numbers = read_npz(path("p.npz")).at("probability").elements;
  std::string bytes = read("p.npz");
  bytes.at(bytes.find(numbers) + numbers.size() - 1) ^= 1;
  EXPECT_THAT([&] { return load_policy(write("p.npz", bytes), batch.slice(0)); },
              IsRefused("damaged"));
}

TEST_F(PolicyFiles, OverObservationsComeBackAsSuch) {
  // With as many observations as states, no shape tells which a table goes by.
  for (const std::uint32_t observations : {2, 12, 20}) {
    const Mdp batch = random_batch({.observations = observations}, 2).with_horizon(3);
    std::vector<std::uint32_t> actions(std::size_t{2} * observations, 1);
    actions.back() = 2;
    for (const Policy& policy :
         {random_observing_policy(batch), random_observing_policy(batch, 3),
          Policy::deterministic(batch, actions, {.instances = 2, .observes = true}),
          random_policy(batch)}) {
      for (const char* name : {"p.csv", "p.npz"}) {
        save_policy(path(name), batch, policy);
        expect_same_acts(load_policy(path(name), batch), batch, policy, batch);
      }
    }
    EXPECT_THAT([&] { save_policy(path("p.npy"), batch, random_observing_policy(batch)); },
                IsRefused("observations", ".npz"));
  }
}

TEST_F(PolicyFiles, OverObservationsUseTheirNamesAndNeedEachOne) {
  MdpBuilder builder(3, 2);
  builder.observe(2, Names({"dark", "light"})).end_in(0).add_start(1);
  for (const std::uint32_t state : {1, 2}) builder.add(state, 0, {1, 2}).add(state, 1, {});
  const Mdp pomdp = builder.build();
  const auto reading = [&](const char* text) {
    return [=, this] { return load_policy(write("p.csv", text), pomdp); };
  };
  const Policy policy = reading("Observation,action\nlight,0\ndark,1\n")();
  save_policy(path("p.csv"), pomdp, policy);
  EXPECT_EQ(read("p.csv"), "observation,action,probability\ndark,1,1\nlight,0,1\n");
  save_policy(path("p.npz"), pomdp, policy);
  EXPECT_THAT([&] { return load_policy(path("p.npz"), mdp_); }, IsRefused("the model has none"));

  EXPECT_THAT(reading("observation,action\nlight,0\n"), IsRefused("no row for observation dark"));
  EXPECT_THAT(reading("observation,action\ndim,0\n"),
              IsRefused("line 2", "no observation \"dim\""));
  EXPECT_THAT(reading("state,observation,action\n1,dark,0\n"), IsRefused("both"));
  EXPECT_THAT(reading("action\n0\n"), IsRefused("neither"));
  EXPECT_THAT(reading("obs,action\ndark,0\n"), IsRefused("\"obs\"", "rename"));
}

TEST_F(PolicyFiles, AnEmptyActionIsOnlyForAStateWithNone) {
  EXPECT_THAT([&] { return load_policy(write("p.csv", "state,action\n0,\n"), mdp_); },
              IsRefused("line 2", "action is empty"));
}

TEST_F(PolicyFiles, ANpzIsNotTakenForAModelWithOtherNames) {
  const auto named = [](const char* first, const char* second) {
    return MdpBuilder(1, 2)
        .name_actions(Names({first, second}))
        .add(0, 0, {})
        .add(0, 1, {})
        .build();
  };
  save_policy(path("p.npz"), named("up", "down"), Policy::uniform());
  EXPECT_THAT([&] { return load_policy(path("p.npz"), named("down", "up")); },
              IsRefused("action_names", "\"up\"", "\"down\""));
}

}  // namespace
}  // namespace rollcast::test
