#pragma once

#include <cstdint>

#include <rollcast/core/policy_view.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp.hpp>

#include "model/checks.hpp"

namespace rollcast::imitation {

/// Numbers the places that can have a label, as [instance][step][state].
struct Cells {
  std::uint32_t instances;
  std::uint32_t steps;
  std::uint32_t states;

  Cells(const Mdp& mdp, bool per_step)
      : instances(mdp.instances()),
        steps(per_step ? mdp.horizon().value_or(0) : 1),
        states(mdp.states()) {
    if (steps == 0) throw InvalidArgument("labels for each step need a model with a horizon");
    // In two parts, since one product could wrap around.
    model::check_range("horizon x states", std::uint64_t{steps} * states, 1, core::kMixtureBit);
    model::check_range("instances x steps x states", std::uint64_t{instances} * per_instance(), 1,
                       core::kMixtureBit);
  }

  [[nodiscard]] std::uint32_t per_step() const { return steps > 1 ? states : 0; }
  [[nodiscard]] std::uint32_t per_instance() const { return steps * states; }
  [[nodiscard]] std::uint32_t size() const { return instances * per_instance(); }

  /// Of a LabelCount or a Demonstration.
  template <class Labelled>
  [[nodiscard]] std::uint32_t of(const Labelled& place) const {
    return place.instance * per_instance() + place.step * per_step() + place.state;
  }

  [[nodiscard]] std::uint32_t state(std::uint32_t cell) const { return cell % states; }
  [[nodiscard]] At at(std::uint32_t cell) const {
    return {.step = cell / states % steps, .instance = cell / per_instance()};
  }
};

}  // namespace rollcast::imitation
