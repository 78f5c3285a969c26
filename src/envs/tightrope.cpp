#include <rollcast/core/generate.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast {

Mdp tightrope(const TightropeOptions& options) {
  constexpr std::uint32_t kFallen = 5;
  constexpr std::uint32_t kStates = kFallen + 1;
  constexpr double kRare = 1.0 / 2001;
  constexpr std::uint32_t kMostRows = 1U << 25;
  model::check_range("the number of actions", options.actions, 2, kMostRows / kStates);
  model::check_range("the horizon", options.horizon, 1, kMostRows / kStates / options.actions);
  const auto rho = [](std::uint32_t good) {
    return good + 1 < kFallen ? kRare : 1 - (kFallen - 1) * kRare;
  };
  const auto key = core::PhiloxKey::from_seed(options.seed);

  MdpBuilder builder(kStates, options.actions, options.horizon);
  for (std::uint32_t good = 0; good < kFallen; ++good) builder.add_start(good, rho(good));
  for (std::uint32_t cell = 0; cell < options.horizon * kStates; ++cell) {
    const std::uint32_t state = cell % kStates;
    const std::uint32_t right =
        core::below(options.actions, core::Draws{key, 0}.block(core::Topic::kTask, cell).word[0]);
    for (std::uint32_t action = 0; action < options.actions; ++action) {
      if (action != right || (state == kFallen && !options.way_back)) {
        builder.add(state, action, {1, kFallen}, cell / kStates);
        continue;
      }
      for (std::uint32_t good = 0; good < kFallen; ++good) {
        builder.add(state, action, {rho(good), good, state == kFallen ? 0.0 : 1.0}, cell / kStates);
      }
    }
  }
  return builder.build().with_horizon(options.horizon);
}

}  // namespace rollcast
