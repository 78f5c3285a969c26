// Compares cloning and DAgger with their expert on MountainCar, for the same number of episodes.

#include <cstdint>
#include <print>

#include <rollcast/rollcast.hpp>

int main() {
  constexpr std::uint32_t kRepeats = 32;
  constexpr std::uint32_t kRounds = 10;
  constexpr std::uint64_t kTests = 256;
  const rollcast::Context context;
  const rollcast::Environment car = rollcast::mountaincar();
  const rollcast::Policy expert = solve(context, rollcast::discretised_mountaincar()).policy;
  std::println("The expert earns {:.1f}.\n\nepisodes        cloning         DAgger",
               estimate(context, car, expert).mean_return);

  for (const std::uint64_t episodes : {10, 30, 100, 1000}) {
    const auto cloned = clone(context, car, expert,
                              {.episodes = episodes, .repeats = kRepeats, .test_episodes = kTests});
    // The expert drives the first round: a learner that only guesses never leaves the valley.
    const auto taught = dagger(context, car, expert,
                               {.rounds = kRounds,
                                .envs = episodes / kRounds,
                                .beta = rollcast::exponential_beta(0),
                                .repeats = kRepeats,
                                .test_episodes = kTests});
    std::println("{:8}  {:6.1f} ± {:4.1f}  {:6.1f} ± {:4.1f}", episodes, cloned.value,
                 cloned.standard_error, taught.value, taught.standard_error);
  }
}
