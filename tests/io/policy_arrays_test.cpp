#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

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

Mdp random_batch(std::uint32_t steps) {
  std::vector<Mdp> instances;
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    instances.push_back(RandomModel{.steps = steps, .all_available = false, .seed = seed}.build());
  }
  return Mdp::stack(instances).with_discount(0.9);
}

/// `actual` acts in `part` as `expected` does in the same instances of `whole`.
void expect_same_acts(const Policy& actual, const Mdp& part, const Policy& expected,
                      const Mdp& whole) {
  const auto first = static_cast<std::uint32_t>(part.first_instance() - whole.first_instance());
  for (std::uint32_t instance = 0; instance < part.instances(); ++instance) {
    for (std::uint32_t step = 0; step < part.horizon().value_or(1); ++step) {
      for (std::uint32_t state = 0; state < part.states(); ++state) {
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
  const Mdp stepped = random_batch(3).slice(2);
  const Mdp complete = Mdp::stack(std::vector(3, RandomModel{}.build().with_horizon(3)));
  std::vector<std::pair<Mdp, Policy>> cases{{mdp_, Policy::deterministic(mdp_, {1, 1, 0})},
                                            {stepped, random_policy(stepped, 3)},
                                            {complete, random_policy(complete, 3)}};
  for (const Mdp& batch : {random_batch(1).slice(1, 3), random_batch(3)}) {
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
  for (const Mdp& family : {random_batch(1), random_batch(3), Mdp::stack(std::vector(4, mdp_))}) {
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
