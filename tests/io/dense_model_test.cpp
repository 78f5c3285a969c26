#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <rollcast/arrays.hpp>
#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>
#include <rollcast/simulate.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/data.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

class DenseModel : public Files {
 protected:
  /// Loads the model below, with some arrays replaced or added.
  Mdp load(Members changes, int method = ZIP_CM_DEFLATE) {
    changes.insert({{"P", npy("2, 1, 2", {0.25, 0.75, 0, 1})}, {"R", npy("2, 1", {3, -2})}});
    write_npz(path("m.npz"), changes, method);
    return load_mdp(path("m.npz"));
  }
  auto loading(const Members& changes) {
    return [=, this] { load(changes); };
  }

  const Mdp expected_ = MdpBuilder(2, 1)
                            .add(0, 0, {0.25, 0, 3})
                            .add(0, 0, {0.75, 1, 3})
                            .add(1, 0, {1, 1, -2})
                            .build();
};

TEST_F(DenseModel, ReadsEveryTypeOrderAndCompression) {
  expect_same_tables(load({}, ZIP_CM_STORE), expected_);
  for (const std::string& p : {npy("2, 1, 2", {0.25, 0.75, 0, 1}, ">f8"),
                               npy("2L, 1L, 2L", {0.25, 0, 0.75, 1}, "<f8", true),
                               npy<float>("2,1,2", {0.25, 0.75, 0, 1}, ">f4"),
                               npy<std::uint16_t>("2, 1, 2", {0x3400, 0x3A00, 0, 0x3C00}, "<f2")}) {
    expect_same_tables(load({{"P", p}}), expected_);
  }
  for (const std::string& r :
       {npy<std::int8_t>("2, 1", {3, -2}, "|i1"), npy<std::int16_t>("2, 1", {3, -2}, ">i2"),
        npy<std::int64_t>("2, 1", {3, -2}, "<i8"),
        npy<std::uint16_t>("2, 1", {0x4200, 0xC000}, "<f2"), npy("2, 1, 2", {3, 3, NAN, -2}),
        npy("2, 1, 2", {3, NAN, 3, -2}, "<f8", true)}) {
    expect_same_tables(load({{"R", r}}), expected_);
  }
}

TEST_F(DenseModel, ReadsSparseAndFullArraysInEitherOrder) {
  constexpr std::uint32_t kStates = 16;
  for (const std::uint32_t width : {1, 2, 8, 16}) {
    for (const bool fortran : {false, true}) {
      MdpBuilder expected(kStates, 2);
      std::vector<double> p(std::size_t{kStates} * 2 * kStates);
      std::vector<double> r(p.size(), 99);
      for (std::uint32_t i = 0; i < kStates * 2 * width; ++i) {
        const std::uint32_t state = i / width / 2;
        const std::uint32_t action = i / width % 2;
        const std::uint32_t next = ((5 * state) + (3 * i)) % kStates;
        const std::size_t offset = fortran ? (((next * 2) + action) * kStates) + state
                                           : (((state * 2) + action) * kStates) + next;
        expected.add(state, action, {p[offset] = 1.0 / width, next, r[offset] = i % 7});
      }
      expect_same_tables(load({{"P", npy("16, 2, 16", p, "<f8", fortran)},
                               {"R", npy("16, 2, 16", r, "<f8", fortran)}}),
                         expected.build());
    }
  }
}

TEST_F(DenseModel, RefusesCountsAtTheirFirstRowUnlessItIsTerminal) {
  const std::string counts = npy("2, 1, 2", {0, 1, 7, 9});
  EXPECT_THAT(loading({{"P", counts}}), IsRefused("array P", "row [1, 0] sums to 7 or more"));
  EXPECT_THAT(load({{"P", counts}, {"terminal", npy("2,", {0, 1})}}).outcomes(0, 0),
              ElementsAre(Outcome{1, 1, 3, true}));
  EXPECT_THAT(loading({{"P", npy("2, 1, 2", {0, 0, 0, 0})}}), IsRefused("every element is 0"));
}

TEST_F(DenseModel, ReadsTheOptionalArrays) {
  const Mdp mdp = load({{"terminal", npy<std::uint8_t>("2,", {0, 1}, "|b1")},
                        {"discount", npy("", {0.5})},
                        {"horizon", npy<std::int64_t>("", {9}, "<i8")},
                        {"state_names", npy<char32_t>("2,", {U'é', U'b'}, ">U1")},
                        {"action_names", npy<char>("1,", {'g', 'o', 0}, "|S3")},
                        {"notes", "anything"}});
  EXPECT_THAT(mdp.outcomes(0, 0), ElementsAre(Outcome{0.25, 0, 3}, Outcome{0.75, 1, 3, true}));
  EXPECT_EQ(mdp.discount(), 0.5);
  EXPECT_EQ(mdp.horizon(), 9);
  EXPECT_THAT(states(mdp), ElementsAre("é", "b"));
  EXPECT_THAT(actions(mdp), ElementsAre("go"));
  EXPECT_THAT(loading({{"gamma", npy("", {0.5})}}), IsRefused("\"gamma\"", "no array discount"));
}

TEST_F(DenseModel, MustSayWhatALeadingAxisIs) {
  const std::string p = npy("3, 1, 1, 1", {1, 1, 1});
  const std::string r = npy("3, 1, 1", {4, 5, 6});
  const std::string three = npy("", {3});
  EXPECT_THAT(loading({{"P", p}, {"R", r}}), IsRefused("instances=3 or steps=3"));
  EXPECT_EQ(
      load({{"P", p}, {"R", r}, {"instances", three}}).outcomes(0, 0, {.instance = 2})[0].reward,
      6);
  EXPECT_EQ(load({{"P", p}, {"R", r}, {"steps", three}}).outcomes(0, 0, {.step = 1})[0].reward, 5);
  EXPECT_THAT(loading({{"steps", three}}), IsRefused("array P", "steps"));
  const std::vector<double> halves(16, 0.5);
  EXPECT_THAT(loading({{"P", npy("2, 2, 2, 2", halves)},
                       {"R", npy("2, 2, 2", std::vector<double>(8))},
                       {"instances", npy("", {2})}}),
              IsRefused("array R", "two ways"));
}

TEST_F(DenseModel, RefusesWrongShapesByTheirCause) {
  EXPECT_THAT(loading({{"P", npy("1, 2, 2", {0.25, 0.75, 0, 1})}}),
              IsRefused("m.npz, array P", "[1, 2, 2]", "[A, S, S]", "--layout ASS"));
  EXPECT_THAT(loading({{"R", npy("1, 2", {3, -2})}}), IsRefused("array R", "[2, 1] or [2, 1, 2]"));
  EXPECT_THAT(loading({{"terminal", npy("1,", {1})}}), IsRefused("array terminal", "expected [2]"));
  EXPECT_THAT(loading({{"P", npy("0, 1, 0", {})}}), IsRefused("states is 0"));
  EXPECT_THAT(loading({{"P", npy("2, 1, 2", {0.6, 0.6, 0, 1})}}),
              IsRefused("m.npz", "state 0, action 0", "1.2"));
  write_npz(path("m.npz"), {{"arr_0", npy("", {1})}});
  EXPECT_THAT([&] { return load_mdp(path("m.npz")); }, IsRefused("no array P", "\"arr_0\""));
}

TEST_F(DenseModel, RefusesArraysThatLie) {
  EXPECT_THAT(loading({{"P", npy("1000000000000, 1, 1000000000000", {1})}}),
              IsRefused("array P", "1 elements"));
  EXPECT_THAT(loading({{"P", npy("4294967296, 1, 4294967296", {})}}), IsRefused("0 elements"));
  EXPECT_THAT(loading({{"P", npy("4294967296, 0, 4294967296", {})}}), IsRefused("at most"));
  EXPECT_THAT(loading({{"P", npy("2, 1, -2", {1})}}), IsRefused("header"));
  EXPECT_THAT(loading({{"P", npy("1, 1, 1", {1}, "|O")}}), IsRefused("dtype is object"));
  EXPECT_THAT(loading({{"P", npy("1, 1, 1", {1}, "<c8")}}), IsRefused("<c8"));
  EXPECT_THAT(loading({{"P", npy("1, 1, 1", {1}, "<U2")}}), IsRefused("strings"));
  EXPECT_THAT(loading({{"P", "P = [[1]]"}}), IsRefused("numpy.save"));
  EXPECT_THAT(loading({{"format_version", npy("", {2})}}),
              IsRefused("format_version is 2", "upgrade"));
}

TEST_F(DenseModel, AnArchiveThatIsCutOrChangedIsRefusedOrTheSame) {
  for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
    const Mdp expected = load({{"start", npy("2,", {0.5, 0.5})}}, method);
    const std::string whole = read("m.npz");
    for (std::size_t i = 0; i < whole.size(); ++i) {
      EXPECT_THAT([&] { return load_mdp(write("cut.npz", whole.substr(0, i))); },
                  IsRefused("cut.npz"));
      std::string changed = whole;
      changed[i] ^= 0x55;
      try {
        expect_same_tables(load_mdp(write("changed.npz", changed)), expected);
      } catch (const InvalidArgument& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("changed.npz"));
      }
    }
  }
}

using IcuSepsis = ReferenceData;

TEST_F(IcuSepsis, HasItsKnownValuesExactlyAndBySampling) {
  const Context context({.threads = 1});
  const Mdp mdp = load_mdp(data("icu_sepsis/icu_sepsis.npz")).with_horizon(500);
  const Solution best = solve(context, mdp);
  const Policy clinicians = load_policy(data("icu_sepsis/clinician_policy.npy"), mdp);
  EXPECT_NEAR(best.value, 0.875142, 5e-7);
  for (const auto& [policy, value] :
       {std::pair(best.policy, 0.875142), std::pair(Policy::uniform(), 0.780071),
        std::pair(clinicians, 0.781845)}) {
    EXPECT_NEAR(evaluate(context, mdp, policy).value, value, 5e-7);
    const Estimate sampled = estimate(context, mdp, policy, {.episodes = 1'000'000});
    EXPECT_LT(sampled.standard_error, 5e-4);
    EXPECT_NEAR(sampled.mean_return, value, 4 * sampled.standard_error);
  }
}

TEST_F(DenseModel, ReadsActionsFirstWhenToldTo) {
  const std::vector<double> p{0, 1, 1, 0, 0.25, 0.75, 0, 1, 1, 0, 1, 0};
  const std::vector<double> by_action{1, 2, 3, 4, 5, 6};
  const std::vector<double> by_next{0, 1, 2, 3, 4, 8, 0, 0, 0, 0, 0, 0};
  for (const auto& [r, reward] : {std::pair(npy("2, 3", by_action), 2.0),
                                  {npy("3, 2", by_action), 3},
                                  {npy("3, 2, 2", by_next), 7}}) {
    write_npz(path("m.npz"), {{"P", npy("3, 2, 2", p)}, {"R", r}});
    const Mdp mdp = load_mdp(path("m.npz"), {.actions_first = true});
    EXPECT_EQ(next_state_probabilities(mdp, 0, 1), (std::vector{0.25, 0.75}));
    EXPECT_EQ(expected_reward(mdp, 0, 1), reward);
  }
}

}  // namespace
}  // namespace rollcast::test
