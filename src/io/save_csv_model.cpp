#include <string>
#include <vector>

#include <fmt/core.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/io/table_writer.hpp>

#include "io/model_formats.hpp"
#include "io/place.hpp"

namespace rollcast::io {
namespace {

void check_nothing_is_lost(const std::filesystem::path& path, const Mdp& mdp) {
  const auto refuse = [&](const std::string& lost) {
    Place{&path}.refuse(fmt::format("a CSV has no place for {}; save the model as .npz", lost));
  };
  if (mdp.instances() > 1) refuse(fmt::format("{} instances", mdp.instances()));
  if (mdp.data().noisy()) refuse("Gaussian reward noise");
  if (mdp.observations() > 0) refuse("observations");
}

}  // namespace

void save_csv_model(const std::filesystem::path& path, const Mdp& mdp) {
  check_nothing_is_lost(path, mdp);
  const Names& names = mdp.state_names();
  TableWriter table(path);
  if (mdp.steps() > 1) table.cell("step");
  table.row("state", "action", "next_state", "probability", "reward", "terminal");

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

}  // namespace rollcast::io
