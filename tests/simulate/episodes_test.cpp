#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

using test::IsRefused;
using test::self_loop;
using testing::ElementsAre;

std::vector<Transition> first_steps(const Mdp& mdp, std::uint64_t steps) {
  const Trajectories record = Simulator(Context::cpu(), mdp, Policy::uniform(), {64}).record(steps);
  std::vector<Transition> list(steps);
  for (std::uint64_t step = 0; step < steps; ++step) list[step] = record.at(step, 63);
  return list;
}

TEST(Episodes, AResetIsNeverATransition) {
  const Mdp chain = MdpBuilder(3, 1).add(0, 0, {1, 1}).add(1, 0, {1, 2}).add(2, 0, {1, 2}).build();
  const Transition first{.state = 0, .next_state = 1};
  const Transition last{.state = 1, .next_state = 2, .truncated = true};
  EXPECT_THAT(first_steps(chain.with_horizon(2), 4), ElementsAre(first, last, first, last));
}

TEST(Episodes, EndingAtTheHorizonIsNotTruncation) {
  const Mdp mdp = MdpBuilder(2, 1).add(0, 0, {1, 1, 3}).end_in(1).build().with_horizon(1);
  const Transition end{.reward = 3, .next_state = 1, .terminated = true};
  EXPECT_THAT(first_steps(mdp, 2), ElementsAre(end, end));
}

TEST(Episodes, AResetUsesUpNoStep) {
  const Rollout seen = rollout(Context::cpu(), self_loop(1).with_horizon(3), Policy::uniform(),
                               {.envs = 70, .steps = 31});
  EXPECT_EQ(seen.steps, 70 * 31);
  EXPECT_EQ(seen.episodes, 70 * 10);
  EXPECT_EQ(seen.mean_length, 3);
  EXPECT_EQ(seen.mean_return, 3);
  EXPECT_EQ(seen.mean_squared_return, 9);
  EXPECT_EQ(seen.total_return, 70 * 31);
}

TEST(Episodes, ShortOnesAreNotFavoured) {
  MdpBuilder builder(11, 1);
  builder.add(0, 0, {0.5, 10}).add(0, 0, {0.5, 1}).end_in(10);
  for (std::uint32_t state = 1; state < 10; ++state) builder.add(state, 0, {1, state + 1});
  const Mdp mdp = builder.build();
  constexpr std::uint64_t kTotal = 60'000;
  for (const std::uint64_t episodes : {100, 300, 60'000}) {
    std::uint64_t steps = 0;
    for (std::uint64_t seed = 0; seed < kTotal / episodes; ++seed) {
      steps += estimate(Context::cpu(), mdp, Policy::uniform(), {episodes, seed}).steps;
    }
    EXPECT_NEAR(static_cast<double>(steps) / kTotal, 5.5, 4 * 4.5 / std::sqrt(kTotal));
  }
}

TEST(Episodes, ReturnsAreDiscountedFromTheirOwnStart) {
  const Mdp mdp = self_loop(1).with_discount(0.9).with_horizon(5);
  EXPECT_NEAR(estimate(Context::cpu(), mdp, Policy::uniform()).mean_return, 4.0951, 1e-12);
}

TEST(Episodes, ADiscountedOneIsCutOnlyWhenTheRestCannotMatter) {
  const auto value = [](double reward, double discount) {
    const Mdp mdp = self_loop(reward).with_discount(discount);
    return estimate(Context::cpu(), mdp, Policy::uniform(), {.episodes = 1}).mean_return;
  };
  EXPECT_NEAR(value(1, 0.9), 10, 1e-9);
  EXPECT_NEAR(value(1024, 0.5), 2048, 1e-9);
  EXPECT_NEAR(value(0x1p-40, 0.5) * 0x1p40, 2, 1e-9);
  EXPECT_EQ(value(3, 0), 3);
}

TEST(Episodes, AHundredMillionSmallRewardsAddUp) {
  const Mdp mdp = self_loop(0.1).with_horizon(100'000'000);
  EXPECT_NEAR(estimate(Context::cpu(), mdp, Policy::uniform(), {.episodes = 1}).mean_return, 1e7,
              10);
}

TEST(Episodes, APolicyThatMayNeverEndHasNoEstimate) {
  EXPECT_THROW((void)estimate(Context::cpu(), self_loop(1), Policy::uniform()), EndlessEpisode);
}

TEST(Episodes, ThoseTooLongToPlayAreRefusedAtOnce) {
  const auto sampled = [](const Mdp& mdp) {
    return estimate(Context::cpu(), mdp, Policy::uniform(), {.episodes = 100}).mean_return;
  };
  const auto ending = [](double chance) {
    return MdpBuilder(1, 1).add(0, 0, {1 - chance, 0}).add(0, 0, {chance, 0, 1, true}).build();
  };
  EXPECT_THAT([&] { return sampled(ending(1e-12)); }, test::IsRefused("1e+12 steps", "horizon"));
  EXPECT_THAT([&] { return sampled(self_loop(1).with_discount(1 - 1e-10)); },
              test::IsRefused("smaller discount"));
  EXPECT_NEAR(sampled(ending(0.5).with_discount(1 - 1e-10)), 1, 1e-8);
}

TEST(Estimate, KeepsItsStandardErrorWhenReturnsLieFarFromZero) {
  const auto error = [](double bonus) {
    MdpBuilder builder(2, 1);
    builder.add(0, 0, {1, 1, bonus}).add(1, 0, {0.5, 1, 1, true}).add(1, 0, {0.5, 1, -1, true});
    return estimate(Context::cpu(), builder.build(), Policy::uniform(), {1'000'000}).standard_error;
  };
  EXPECT_NEAR(error(0), 1e-3, 3e-5);
  EXPECT_NEAR(error(1e9), error(0), 1e-9);
}

TEST(Estimate, DoesNotTakeTheDifferencesOfInstancesForNoise) {
  const Mdp batch = Mdp::stack(std::vector{self_loop(1), self_loop(5)}).with_horizon(1);
  const Estimate many = estimate(Context::cpu(), batch, Policy::uniform(), {1000});
  EXPECT_THAT(many.instance_returns, ElementsAre(1, 5));
  EXPECT_EQ(many.standard_error, 0);
  EXPECT_EQ(estimate(Context::cpu(), batch, Policy::uniform(), {2}).standard_error, 2);
  EXPECT_TRUE(
      std::isnan(estimate(Context::cpu(), batch.slice(0), Policy::uniform(), {1}).standard_error));
}

TEST(Estimate, AddsUpOverChunksOfInstances) {
  const Mdp batch = test::random_batch({}, 5).with_horizon(7);
  for (const std::uint64_t each : {1000, 1}) {
    const auto of = [&](const Mdp& part) {
      return estimate(Context::cpu(), part, Policy::uniform(), {each * part.instances()});
    };
    const Estimate whole = of(batch);
    Estimate sum;
    for (const Mdp& part : {batch.slice(0), batch.slice(1, 3), batch.slice(4)}) sum += of(part);
    EXPECT_EQ(sum.digest, whole.digest);
    EXPECT_EQ(sum.instance_returns, whole.instance_returns);
    EXPECT_NEAR(sum.mean_return, whole.mean_return, 1e-12);
    EXPECT_NEAR(sum.mean_length, whole.mean_length, 1e-12);
    EXPECT_NEAR(sum.standard_error, whole.standard_error, 1e-12);
  }
}

TEST(Simulator, HasNoMeansBeforeAnEpisodeEnds) {
  const Mdp mdp = MdpBuilder(2, 1).add(1, 0, {1, 1}).add_start(1).build();
  Simulator simulator(Context::cpu(), mdp, Policy::uniform(), {.envs = 3});
  EXPECT_EQ(simulator.results().state[2], 1);
  EXPECT_EQ(simulator.statistics().steps, 0);
  EXPECT_TRUE(std::isnan(simulator.statistics().mean_return));
}

TEST(Simulator, RestartsToTheSameSteps) {
  Simulator simulator(Context::cpu(), frozenlake(), Policy::uniform(), {.envs = 70});
  simulator.run(33);
  const std::uint64_t digest = simulator.statistics().digest;
  simulator.restart();
  simulator.run(33);
  EXPECT_EQ(simulator.statistics().digest, digest);
}

TEST(Simulator, RefusesWhatDoesNotFit) {
  const Context cpu = Context::cpu();
  const auto make = [&](BatchOptions batch) {
    return Simulator(cpu, frozenlake(), Policy::uniform(), batch);
  };
  EXPECT_THAT([&] { return make({.envs = 0}); }, IsRefused("environments is 0"));
  EXPECT_THAT([&] { return make({.first_replica = 1ULL << 48}); }, IsRefused("first replica"));
  EXPECT_THAT([&] { return make({.envs = 1000}).record(1ULL << 40); },
              IsRefused("the record", "GB"));
  Trajectories other = Trajectories::allocate(cpu, frozenlake(), 5, 9);
  EXPECT_THAT([&] { make({.envs = 8}).record(other); }, IsRefused("do not fit"));
  other.steps = 6;
  EXPECT_THAT([&] { make({.envs = 9}).record(other); }, IsRefused("do not fit"));
}

TEST(Context, NamesWhatIsMissing) {
  EXPECT_THAT([] { return Context({.instruction_set = "mmx"}); }, IsRefused("mmx", "scalar"));
  if (cuda_obstacle().empty()) return;
  EXPECT_THAT([] { return Context::cuda(); }, IsRefused(cuda_obstacle()));
  EXPECT_EQ(Context().for_work(1e6, 1e9).backend(), Backend::kCpu);
}

TEST(Context, AutoKeepsSmallWorkOnTheCpu) {
  EXPECT_EQ(rollout(Context(), frozenlake(), Policy::uniform(), {}).backend, Backend::kCpu);
}

TEST(Context, ReportsProgressBetweenLaunches) {
  std::vector<double> fractions;
  const Context context({.backend = Backend::kReference,
                         .progress = [&](double fraction) { fractions.push_back(fraction); }});
  Simulator(context, frozenlake(), Policy::uniform(), {}).run(4U << 20);
  EXPECT_THAT(fractions, ElementsAre(0.25, 0.5, 0.75));
}

}  // namespace
}  // namespace rollcast
