// Builds a small model, solves it, samples the solution and imitates it.
#include <iostream>

#include <rollcast/rollcast.hpp>

int main() {
  using namespace rollcast;
  enum State : std::uint32_t { kHome, kWork };
  enum Action : std::uint32_t { kWalk, kBus };

  MdpBuilder builder(2, 2);
  builder.add(kHome, kWalk, {.next_state = kWork, .reward = -3});
  builder.add(kHome, kBus, {.probability = 0.5, .next_state = kWork, .reward = -1});
  builder.add(kHome, kBus, {.probability = 0.5, .next_state = kHome, .reward = -1});
  const Mdp mdp = builder.end_in(kWork).build();

  const Context context;  // The GPU, if there is one and the work is worth it.
  const Solution best = solve(context, mdp);
  const Estimate sampled = estimate(context, mdp, best.policy, {.episodes = 1'000'000});
  const DaggerResult learned = dagger(context, mdp, best.policy, {.rounds = 3});

  std::cout << "optimal " << best.value << '\n'
            << "sampled " << sampled.mean_return << " +- " << sampled.standard_error << '\n'
            << "learned " << learned.value << '\n';
}
