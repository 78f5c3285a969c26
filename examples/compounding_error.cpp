// How far behaviour cloning and DAgger fall short of the expert as the horizon grows, when both
// have 2,000 labelled episodes. A slope of 2 means that the gap grows as the horizon squared.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <print>

#include <rollcast/rollcast.hpp>

namespace {

constexpr std::array<std::uint32_t, 4> kHorizons{8, 16, 32, 64};
constexpr std::uint32_t kRepeats = 200;

/// `imitate(mdp, expert)` is a method of imitation.
template <class Imitate>
void print_row(const char* name, const Imitate& imitate) {
  std::print("{:22}", name);
  std::array<double, kHorizons.size()> gaps{};
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const rollcast::Mdp mdp = rollcast::tightrope({.horizon = kHorizons[i]});
    const rollcast::DaggerResult result =
        imitate(mdp, rollcast::Expert::optimal(rollcast::Context(), mdp));
    gaps[i] = result.expert_value - result.value;
    std::print("{:8.3f}", gaps[i]);
  }
  std::println("{:8.2f}", std::log(gaps.back() / gaps.front()) /
                              std::log(1.0 * kHorizons.back() / kHorizons.front()));
}

void print_table() {
  const rollcast::Context context;
  const auto clone = [&](const rollcast::Mdp& mdp, const rollcast::Expert& expert) {
    return rollcast::clone(context, mdp, expert, {.episodes = 2000, .repeats = kRepeats});
  };
  const auto dagger = [&](const rollcast::Mdp& mdp, const rollcast::Expert& expert) {
    return rollcast::dagger(context, mdp, expert, {.rounds = 20, .envs = 100, .repeats = kRepeats});
  };
  std::print("{:22}", "gap at horizon");
  for (const std::uint32_t horizon : kHorizons) std::print("{:8}", horizon);
  std::println("{:>8}", "slope");
  print_row("cloning", clone);
  print_row("DAgger", dagger);
}

}  // namespace

int main() {
  try {
    print_table();
    return 0;
  } catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return 1;
  }
}
