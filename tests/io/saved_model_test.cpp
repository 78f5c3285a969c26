#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <rollcast/arrays.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/io.hpp>
#include <rollcast/mdp_builder.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast::test {
namespace {

using SavedModel = Files;

/// Instances 1 and 2 of a batch that uses every field of a model.
Mdp every_field() {
  std::vector<Mdp> instances;
  for (const double reward : {0.0, 0.1, -7.0}) {
    MdpBuilder builder(2, 2, 3);
    builder.name_states(Names({"=in", "früh"})).name_actions(Names({"wait", "go"}));
    builder.observe(2, Names({"暗", "light"})).add_start(0, 0.25, 1).add_start(1, 0.75);
    for (std::uint32_t step = 0; step < 3; ++step) {
      builder.add(0, 0, {0.3, 0, reward, false, 0.5, 1}, step)
          .add(0, 0, {0.7, 1, 1.0 * step}, step);
      builder.add(1, 1, {1, 0, 2, step == 1}, step);
    }
    instances.push_back(builder.build().with_horizon(2).with_discount(0.9));
  }
  return Mdp::stack(instances).slice(1, 2);
}

void expect_same_bits(const Mdp& actual, const Mdp& expected) {
  const auto settings = [](const Mdp& mdp) {
    return std::tuple(mdp.instances(), mdp.steps(), mdp.states(), mdp.actions(), mdp.observations(),
                      mdp.first_instance(), mdp.horizon(), mdp.discount(), mdp.state_names(),
                      mdp.action_names(), mdp.observation_names());
  };
  EXPECT_EQ(settings(actual), settings(expected));
  const Context host = Context::reference();
  detail::for_each_array(
      [](const auto& one, const auto& other) {
        EXPECT_EQ(std::vector(one.data(), one.data() + one.size()),
                  std::vector(other.data(), other.data() + other.size()));
      },
      actual.data().arrays(host), expected.data().arrays(host));
}

TEST_F(SavedModel, ComesBackBitForBit) {
  const RandomModel wide{.widest_row = 300, .starts = 7, .all_available = false};
  const Context context = Context::reference();
  for (const Mdp& mdp : {every_field(), wide.build(), frozenlake(),
                         garnet({}, {.count = 3, .first = 1ULL << 40}).make_all(context),
                         dirichlet({}, {.count = 3}).make_all(context)}) {
    save_mdp(path("m.npz"), mdp);
    expect_same_bits(load_mdp(path("m.npz")), mdp);
  }
}

TEST_F(SavedModel, OfFormatVersion1StillOpens) {
  expect_same_bits(load_mdp(ROLLCAST_FIXTURES "/model_v1.npz"), every_field());
}

TEST_F(SavedModel, IsNoCsvIfThatWouldLoseSomething) {
  const auto saving = [&](const Mdp& mdp) { return [=, this] { save_mdp(path("m.csv"), mdp); }; };
  EXPECT_THAT(saving(MdpBuilder(1, 1).add(0, 0, {.deviation = 1}).build()),
              IsRefused("noise", ".npz"));
  EXPECT_THAT(saving(MdpBuilder(1, 1).observe(2).add(0, 0, {}).build()),
              IsRefused("observations", ".npz"));
  const Mdp loop = MdpBuilder(1, 1).add(0, 0, {}).build();
  EXPECT_THAT(saving(loop.with_discount(0.9)), IsRefused("a discount", "--discount 1"));
  EXPECT_THAT(saving(loop.with_horizon(9)), IsRefused("a horizon", "--horizon none"));
  EXPECT_THAT(saving(MdpBuilder(1, 2).add(0, 0, {}).build()), IsRefused("action 1"));
  EXPECT_THAT(saving(MdpBuilder(1, 1).name_states(Names({" a"})).add(0, 0, {}).build()),
              IsRefused("the name"));
  EXPECT_THAT(saving(every_field()), IsRefused("2 instances", ".npz"));
  EXPECT_EQ(count_files(), 0);
}

TEST_F(SavedModel, KeepsItsStartThroughAnyConversion) {
  const std::vector<double> p{0, 0, 1, 0, 0, 1, 0, 0, 0};
  const std::vector<double> r{0, 4, 0};
  const std::vector<double> start{0.25, 0.75, 0};
  const std::vector<double> terminal{0, 0, 1};
  write_npz(path("dense.npz"), {{"P", npy("3, 1, 3", p)},
                                {"R", npy("3, 1", r)},
                                {"start", npy("3,", start)},
                                {"terminal", npy("3,", terminal)}});
  const std::array sources{load_mdp(path("dense.npz")),
                           load_mdp(write("m.csv",
                                          "state,action,next_state,probability,reward\n,,a,1/"
                                          "4\n,,b,3/4\na,go,end,1,0\nb,go,end,1,4\n")),
                           make_mdp({.transition = {"san", {3, 1, 3}, p},
                                     .reward = ArrayView{"s", {3}, r},
                                     .terminal = ArrayView{"s", {3}, terminal},
                                     .start = ArrayView{"s", {3}, start}})};
  for (Mdp mdp : sources) {
    for (const char* name : {"1.csv", "2.csv", "3.npz", "4.npz", "5.tsv"}) {
      save_mdp(path(name), mdp);
      mdp = load_mdp(path(name));
      EXPECT_NEAR(solve(Context::reference(), mdp).value, 3, 1e-12) << name;
    }
  }
}

TEST_F(SavedModel, NeedsItsStartsInOrder) {
  MdpBuilder builder(2, 1);
  builder.add(0, 0, {}).add(1, 0, {}).add_start(0, 0.5).add_start(1, 0.5);
  save_mdp(path("m.npz"), builder.build());
  Members changed = read_members(path("m.npz"));
  changed["start_state"] = npy("2,", std::vector<double>{1, 0});
  write_npz(path("m.npz"), changed);
  EXPECT_THAT([&] { return load_mdp(path("m.npz")); }, IsRefused("start state 0 follows 1"));
}

TEST_F(SavedModel, IsCheckedInFull) {
  save_mdp(path("m.npz"),
           MdpBuilder(2, 1).add(0, 0, {0.5, 0}).add(0, 0, {0.5, 1, 0, true}).build());
  const Members whole = read_members(path("m.npz"));
  const auto loading = [&](const std::string& name, const std::vector<double>& values) {
    return [=, this] {
      Members changed = whole;
      changed[name] = npy(std::to_string(values.size()) + ",", values);
      write_npz(path("m.npz"), changed);
      return load_mdp(path("m.npz"));
    };
  };
  EXPECT_THAT(loading("states", {1e12}), IsRefused("array states", "1000000000000"));
  EXPECT_THAT(loading("states", {5e8}), IsRefused("array row_begin", "[500000001]"));
  EXPECT_THAT(loading("instances", {0}), IsRefused("instances is 0"));
  EXPECT_THAT(loading("observations", {2}), IsRefused("array observation", "[2]"));
  EXPECT_THAT(loading("row_begin", {0, 3, 2}), IsRefused("row_begin", "rise from 0 to 2"));
  EXPECT_THAT(loading("row_begin", {1, 2, 2}), IsRefused("row_begin"));
  EXPECT_THAT(loading("row_begin", {0, 2, 1e9}), IsRefused("array probability"));
  EXPECT_THAT(loading("next_state", {0, 2}), IsRefused("array next_state", "0 to 1"));
  EXPECT_THAT(loading("next_state", {0, 0.5}), IsRefused("array next_state", "0.5"));
  EXPECT_THAT(loading("next_state", {1, 0}), IsRefused("state 0, action 0", "out of order"));
  EXPECT_THAT(loading("probability", {0, 1}), IsRefused("state 0, action 0", "is 0"));
  EXPECT_THAT(loading("probability", {0.6, 0.6}), IsRefused("sum to 1.2"));
  EXPECT_THAT(loading("reward", {0, NAN}), IsRefused("reward", "nan"));
  EXPECT_THAT(loading("deviation", {1}), IsRefused("array deviation"));
  EXPECT_THAT(loading("deviation", {1, -1}), IsRefused("deviation", "-1"));
  EXPECT_THAT(loading("terminal", {0, 0}), IsRefused("leads to state 1"));
  EXPECT_THAT(loading("start_state", {1}), IsRefused("start in state 1"));
  EXPECT_THAT(loading("start_state", {-1}), IsRefused("array start_state"));
  EXPECT_THAT(loading("start_begin", {1, 1}), IsRefused("start_begin"));
  EXPECT_THAT(loading("discount", {2}), IsRefused("m.npz", "discount is 2"));
  EXPECT_THAT(loading("state_names", {1}), IsRefused("array state_names", "[2]"));
}

}  // namespace
}  // namespace rollcast::test
