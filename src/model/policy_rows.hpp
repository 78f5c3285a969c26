#pragma once

#include <cstdint>
#include <string>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

// A policy's table has a row for each state or, if the policy observes, for each observation.
namespace rollcast::model {

inline std::uint32_t table_rows(const Mdp& mdp, PolicyShape shape) {
  return shape.observes ? mdp.observations() : mdp.states();
}

inline const char* row_kind(PolicyShape shape) { return shape.observes ? "observation" : "state"; }

inline const Names& row_names(const Mdp& mdp, PolicyShape shape) {
  return shape.observes ? mdp.observation_names() : mdp.state_names();
}

inline std::string describe(const Mdp& mdp, PolicyShape shape, std::uint32_t row, At at) {
  if (!shape.observes) return mdp.describe(row, at);
  std::string place = "observation " + mdp.observation_names()[row];
  if (shape.steps > 1) place += " at step " + std::to_string(at.step);
  if (shape.instances > 1)
    place += " of instance " + std::to_string(mdp.first_instance() + at.instance);
  return place;
}

/// @throws InvalidArgument unless a policy of this shape has the tables that `mdp` needs.
void check_shape(const Mdp& mdp, PolicyShape shape);

}  // namespace rollcast::model
