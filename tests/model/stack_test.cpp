#include <cstdint>
#include <vector>

#include <rollcast/mdp_builder.hpp>
#include <rollcast/solve.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"
#include "support/same_bits.hpp"

namespace rollcast::test {
namespace {

using testing::ElementsAre;

Mdp noisy_loop(float deviation) {
  return MdpBuilder(1, 1).add(0, 0, {.reward = 1, .deviation = deviation}).build();
}

TEST(Stack, KeepsEachInstancesStepsRowsAndStarts) {
  std::vector<Mdp> models;
  for (std::uint32_t i = 0; i < 4; ++i) {
    const RandomModel model{.steps = 3, .starts = 1 + i, .all_available = false, .seed = i};
    models.push_back(model.build().with_horizon(2).with_discount(0.5));
  }
  const Mdp batch = Mdp::stack(models);
  const Solution solution = solve(Context::reference(), batch);
  for (std::uint32_t i = 0; i < 4; ++i) {
    EXPECT_EQ(solution.instance_values.at(i), solve(Context::reference(), models[i]).value);
    // Stacking numbers the slice from 0 again.
    expect_same_bits(Mdp::stack(std::vector{batch.slice(i)}), models[i]);
  }
  expect_same_bits(Mdp::stack(std::vector{batch.slice(0, 1), batch.slice(1, 3)}), batch);
}

TEST(Stack, MixesModelsWithAndWithoutNoise) {
  const Mdp batch = Mdp::stack(
      std::vector{noisy_loop(0), noisy_loop(2), noisy_loop(0), noisy_loop(3), noisy_loop(0)});
  std::vector<float> deviations;
  for (std::uint32_t i = 0; i < batch.instances(); ++i) {
    deviations.push_back(batch.outcomes(0, 0, {.instance = i}).at(0).deviation);
    EXPECT_EQ(batch.slice(i).outcomes(0, 0).at(0).deviation, deviations.back());
  }
  EXPECT_THAT(deviations, ElementsAre(0, 2, 0, 3, 0));
}

TEST(Stack, KeepsObservationsAndNames) {
  const auto showing = [](std::uint32_t seen) {
    MdpBuilder builder(1, 1);
    builder.name_states(Names({"here"})).observe(2, Names({"dark", "light"}));
    return builder.add(0, 0, {.observation = seen}).add_start(0, 1, 1 - seen).build();
  };
  const Mdp last = Mdp::stack(std::vector{showing(0), showing(1)}).slice(1);
  EXPECT_THAT(last.outcomes(0, 0), ElementsAre(Outcome{.observation = 1}));
  EXPECT_EQ(last.view().start_observation[0], 0U);
  EXPECT_EQ(last.observation_names()[1], "light");
  EXPECT_EQ(last.describe(0), "state here of instance 1");
}

TEST(Stack, RefusesModelsThatDiffer) {
  const Mdp first = RandomModel{}.build();
  const auto with = [&](const Mdp& other) {
    return [=] { return Mdp::stack(std::vector{first, first, other}); };
  };
  EXPECT_THAT(with(RandomModel{.states = 5}.build()), IsRefused("model 2", "states"));
  EXPECT_THAT(with(RandomModel{.actions = 5}.build()), IsRefused("actions"));
  EXPECT_THAT(with(RandomModel{.steps = 2}.build()), IsRefused("steps"));
  EXPECT_THAT(with(first.with_horizon(3)), IsRefused("horizon"));
  EXPECT_THAT(with(first.with_discount(0.5)), IsRefused("discount"));
  EXPECT_THAT([] { return Mdp::stack({}); }, IsRefused("models is 0"));
}

TEST(Slice, IsCompleteExactlyIfItsOwnInstancesAre) {
  const Mdp batch =
      Mdp::stack(std::vector{RandomModel{.all_available = false}.build(), RandomModel{}.build()});
  EXPECT_FALSE(batch.data().info().complete);
  EXPECT_FALSE(batch.slice(0).data().info().complete);
  EXPECT_TRUE(batch.slice(1).data().info().complete);
}

TEST(Slice, KeepsInstanceNumbersAndRefusesWhatIsNotThere) {
  const Mdp batch = Mdp::stack(std::vector(5, self_loop(1)));
  EXPECT_EQ(batch.slice(1, 4).slice(2, 2).first_instance(), 3U);
  EXPECT_THAT([&] { return batch.slice(5); }, IsRefused("instance 5", "0 to 4"));
  EXPECT_THAT([&] { return batch.slice(3, 3); }, IsRefused("is 3", "1 to 2"));
  EXPECT_THAT([&] { return batch.slice(3, 0); }, IsRefused("is 0"));
}

}  // namespace
}  // namespace rollcast::test
