#include <string>
#include <vector>

#include <fmt/core.h>

#include <rollcast/io.hpp>

#include "io/place.hpp"

namespace rollcast {
namespace {

void check_one_instance(const std::filesystem::path& path, std::uint32_t instances) {
  if (instances > 1) {
    io::Place{&path}.refuse(fmt::format("a CSV holds one instance, and there are {}", instances));
  }
}

TableWriter open_table(const std::filesystem::path& path, std::vector<std::string> columns,
                       std::uint32_t steps) {
  if (steps > 1) columns.insert(columns.begin(), "step");
  return {path, columns};
}

}  // namespace

void save_mdp(const std::filesystem::path& path, const Mdp& mdp) {
  check_one_instance(path, mdp.instances());
  const Names& names = mdp.state_names();
  TableWriter table = open_table(
      path, {"state", "action", "next_state", "probability", "reward", "terminal"}, mdp.steps());

  const std::vector<double> start = mdp.start();
  for (std::uint32_t state = 0; state < mdp.states(); ++state) {
    if (start[state] == 0) continue;
    if (mdp.steps() > 1) table.cell("");
    table.row("", "", names[state], start[state], "", "");
  }
  for (std::uint32_t step = 0; step < mdp.steps(); ++step) {
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
        for (const Outcome& outcome : mdp.outcomes(state, action, {.step = step})) {
          if (mdp.steps() > 1) table.cell(step);
          table.row(names[state], mdp.action_names()[action], names[outcome.next_state],
                    outcome.probability, outcome.reward, outcome.terminal);
        }
      }
    }
  }
  table.commit();
}

void save_policy(const std::filesystem::path& path, const Mdp& mdp, const Policy& policy) {
  policy.check_fits(mdp);
  check_one_instance(path, policy.shape().instances);
  // Even the uniform policy changes with the step, if the available actions do.
  const bool per_step = policy.shape().steps > 1 || mdp.steps() > 1;
  const std::uint32_t steps = per_step ? mdp.horizon().value_or(1) : 1;
  TableWriter table = open_table(path, {"state", "action", "probability"}, steps);

  for (std::uint32_t step = 0; step < steps; ++step) {
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      const std::vector<double> row = policy.probabilities(mdp, state, {.step = step});
      for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
        if (row[action] == 0) continue;
        if (steps > 1) table.cell(step);
        table.row(mdp.state_names()[state], mdp.action_names()[action], row[action]);
      }
    }
  }
  table.commit();
}

}  // namespace rollcast
