#include <algorithm>
#include <string>
#include <vector>

#include <rollcast/envs.hpp>
#include <rollcast/error.hpp>

namespace rollcast {
namespace {

/// Whether the episode is already over in `state`, as in a hole.
bool is_final(const Mdp& mdp, std::uint32_t state, At at) {
  for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
    for (const Outcome& outcome : mdp.outcomes(state, action, at)) {
      if (!outcome.terminal || outcome.next_state != state) return false;
    }
  }
  return true;
}

std::vector<std::uint32_t> likeliest_actions(const Mdp& mdp, const Policy& policy,
                                             std::uint32_t state, At at) {
  std::vector<std::uint32_t> actions;
  if (is_final(mdp, state, at)) return actions;
  const std::vector<double> probabilities = policy.probabilities(mdp, state, at);
  const double highest = std::ranges::max(probabilities);
  for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
    if (probabilities[action] == highest) actions.push_back(action);
  }
  return actions;
}

/// A learner has labels for a far cell only at the steps by which it can get there.
std::vector<std::uint32_t> earliest_preference(const Mdp& mdp, const Policy& policy,
                                               std::uint32_t state, std::uint32_t first_step) {
  const std::uint32_t steps = policy.shape().steps > 1 ? mdp.horizon().value_or(1) : 0;
  for (std::uint32_t step = first_step;; ++step) {
    std::vector<std::uint32_t> actions = likeliest_actions(mdp, policy, state, {.step = step});
    if (actions.size() < mdp.actions() || step + 1 >= steps) return actions;
  }
}

}  // namespace

std::string draw_policy(const NamedModel& model, const Policy& policy, std::uint32_t step) {
  if (!model.grid) throw InvalidArgument("the model has no grid to draw a policy on");
  if (policy.shape().observes) {
    throw InvalidArgument("the policy goes by observations, so it has no action for each cell");
  }
  const Mdp mdp = model.family.make(Context::reference(), 0, 1);
  policy.check_fits(mdp);

  std::vector<std::vector<std::uint32_t>> actions;
  actions.reserve(mdp.states());
  std::size_t widest = 0;
  for (std::uint32_t state = 0; state < mdp.states(); ++state) {
    actions.push_back(earliest_preference(mdp, policy, state, step));
    widest = std::max(widest, actions.back().size());
  }

  std::string picture;
  std::size_t state = 0;
  for (const std::string& row : model.grid->rows) {
    for (const char cell : row) {
      // Leaving ordinary ground blank makes the landmarks stand out.
      picture += cell == '.' || cell == 'F' ? ' ' : cell;
      const std::vector<std::uint32_t>& drawn = actions.at(state++);
      for (const std::uint32_t action : drawn) picture += model.action_symbols.at(action);
      picture.append(widest - drawn.size() + 1, ' ');
    }
    picture.erase(picture.find_last_not_of(' ') + 1);
    picture += '\n';
  }
  return picture;
}

}  // namespace rollcast
