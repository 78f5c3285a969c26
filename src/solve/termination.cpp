#include "solve/termination.hpp"

#include <fmt/format.h>

#include <rollcast/solve.hpp>

#include "solve/reachability.hpp"

namespace rollcast::exact {

void require_termination(const Mdp& mdp, std::uint32_t instance, const Endings& endings) {
  const core::ModelView model = mdp.view();
  const core::Range starts = model.starts(instance);
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    if (endings.can_end(model.start_state[i])) continue;
    throw EndlessEpisode(fmt::format(
        "under this policy an episode that starts in {} may never end; set a horizon or a discount",
        mdp.describe(model.start_state[i], {.instance = instance})));
  }
}

}  // namespace rollcast::exact
