#include <rollcast/io.hpp>

namespace rollcast {

void save_values(const std::filesystem::path& path, const Mdp& mdp, const Values& values) {
  std::vector<std::string> columns{"state", "value"};
  if (values.steps > 1) columns.insert(columns.begin(), "step");
  if (mdp.instances() > 1) columns.insert(columns.begin(), "instance");
  TableWriter table(path, columns);
  for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
    for (std::uint32_t step = 0; step < values.steps; ++step) {
      for (std::uint32_t state = 0; state < mdp.states(); ++state) {
        if (mdp.instances() > 1) table.cell(instance);
        if (values.steps > 1) table.cell(step);
        table.row(mdp.state_names()[state], values.of(state, {step, instance}));
      }
    }
  }
  table.commit();
}

}  // namespace rollcast
