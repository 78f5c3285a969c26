#include <cstdint>
#include <functional>

#include <gmock/gmock.h>

#include <rollcast/extend/mountaincar.hpp>
#include <rollcast/rollcast.hpp>

#include "support/contexts.hpp"

namespace rollcast {
namespace {

using extend::MountainCar;

using test::kCpu;

void expect_drive(double start, const std::function<std::uint32_t(int)>& action, int steps,
                  float position, float velocity) {
  MountainCar::State car{start, 0};
  extend::Random unused;
  int taken = 0;
  for (bool ended = false; !ended && taken < 200; ++taken) {
    ended = MountainCar::step(car, action(taken), unused).terminated;
  }
  EXPECT_EQ(taken, steps);
  EXPECT_EQ(static_cast<float>(car.position), position);
  EXPECT_EQ(static_cast<float>(car.velocity), velocity);
}

// The last observations of Gymnasium 1.4. The second and the third drive hit the wall.
TEST(MountainCar, DrivesAsGymnasiumsDoes) {
  expect_drive(-0.5, [](int t) { return t % 3; }, 200, -0.51424587F, 0.0016816533F);
  expect_drive(-0.45, [](int t) { return t / 40 % 2 * 2; }, 163, 0.524784F, 0.043897793F);
  expect_drive(-0.58, [](int t) { return 2 - t / 37 % 2 * 2; }, 112, 0.5039111F, 0.047440816F);
}

TEST(MountainCar, TheExpertAlwaysReachesTheGoal) {
  const Policy expert = solve(kCpu, discretised_mountaincar()).policy;
  const Estimate cut = estimate(kCpu, mountaincar(), expert, {.episodes = 20'000});
  EXPECT_NEAR(cut.mean_length, 99, 1);
  // No episode is any longer when the horizon is.
  EXPECT_EQ(estimate(kCpu, mountaincar().with_horizon(1000), expert, {.episodes = 20'000}).digest,
            cut.digest);

  const Policy of_centres = solve(kCpu, discretised_mountaincar({.points = 1})).policy;
  EXPECT_EQ(estimate(kCpu, mountaincar(), of_centres, {.episodes = 100}).mean_length, 200);
}

TEST(MountainCar, CloningAndDaggerComeCloseToTheExpert) {
  const Policy expert = solve(kCpu, discretised_mountaincar()).policy;
  for (const DaggerResult& result :
       {clone(kCpu, mountaincar(), expert), dagger(kCpu, mountaincar(), expert)}) {
    EXPECT_NEAR(result.expert_value, -99, 1);
    EXPECT_NEAR(result.value, result.expert_value, 1);
  }
}

}  // namespace
}  // namespace rollcast
