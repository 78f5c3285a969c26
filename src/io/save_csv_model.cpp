#include <string>
#include <vector>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/io/table_writer.hpp>

#include "files/labels.hpp"
#include "files/place.hpp"
#include "files/text.hpp"
#include "io/model_formats.hpp"

namespace rollcast::io {
namespace {

void check_nothing_is_lost(const std::filesystem::path& path, const Mdp& mdp) {
  const auto refuse = [&](const std::string& lost) {
    Place{&path}.refuse(fmt::format("a CSV has no place for {}; save the model as .npz", lost));
  };
  if (mdp.instances() > 1) refuse(fmt::format("{} instances", mdp.instances()));
  if (mdp.data().noisy()) refuse("Gaussian reward noise");
  if (mdp.observations() > 0) refuse("observations");
  if (mdp.discount() != 1) refuse("a discount, unless you remove it (--discount 1)");
  if (mdp.horizon() && mdp.horizon() != mdp.steps())
    refuse("a horizon, unless you remove it (--horizon none)");
  for (const Names* names : {&mdp.state_names(), &mdp.action_names()}) {
    Labels labels;
    for (std::uint32_t i = 0; i < names->size(); ++i) {
      const std::string name = (*names)[i];
      if (name.empty() || trim(name) != name ||
          name.find_first_of(std::string_view("\r\0", 2)) != std::string::npos ||
          labels.add(name) != i) {
        refuse("the name " + quote(name));
      }
    }
  }
  const core::ModelView model = mdp.view();
  std::vector<bool> available(model.actions);
  for (std::size_t row = 0; row < model.rows(); ++row) {
    if (model.available(row)) available[row % model.actions] = true;
  }
  for (std::uint32_t action = 0; action < model.actions; ++action) {
    if (!available[action])
      refuse(fmt::format("action {}, which is available nowhere", mdp.action_names()[action]));
  }
}

/// [state], whether any outcome is of it or leads to it.
std::vector<bool> mentioned_states(const Mdp& mdp) {
  const core::ModelView model = mdp.view();
  std::vector<bool> mentioned(model.states);
  for (std::size_t row = 0; row < model.rows(); ++row) {
    if (model.available(row)) mentioned[row / model.actions % model.states] = true;
  }
  for (std::uint32_t i = 0; i < mdp.outcome_count(); ++i) mentioned[model.next_state(i)] = true;
  return mentioned;
}

}  // namespace

void save_csv_model(const std::filesystem::path& path, const Mdp& mdp) {
  check_nothing_is_lost(path, mdp);
  const Names& names = mdp.state_names();
  TableWriter table(path);
  const bool has_steps = mdp.horizon().has_value();
  if (has_steps) table.cell("step");
  table.row("state", "action", "next_state", "probability", "reward", "terminal");

  const std::vector<double> start = mdp.start();
  const std::vector<bool> mentioned = mentioned_states(mdp);
  for (std::uint32_t state = 0; state < mdp.states(); ++state) {
    // A start of probability 0 keeps a state that nothing else would.
    if (start[state] == 0 && mentioned[state]) continue;
    if (has_steps) table.cell("");
    table.row("", "", names[state], start[state], "", "");
  }
  for (std::uint32_t step = 0; step < mdp.steps(); ++step) {
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
        for (const Outcome& outcome : mdp.outcomes(state, action, {.step = step})) {
          if (has_steps) table.cell(step);
          table.row(names[state], mdp.action_names()[action], names[outcome.next_state],
                    outcome.probability, outcome.reward, outcome.terminal);
        }
      }
    }
  }
  table.commit();
}

}  // namespace rollcast::io
