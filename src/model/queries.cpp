#include <limits>
#include <map>
#include <utility>

#include <rollcast/arrays.hpp>

#include "model/checks.hpp"

namespace rollcast {

std::vector<double> next_state_probabilities(const Mdp& mdp, std::uint32_t state,
                                             std::uint32_t action, At at) {
  std::vector<double> probabilities(mdp.states());
  for (const Outcome& outcome : mdp.outcomes(state, action, at)) {
    probabilities[outcome.next_state] += outcome.probability;
  }
  return probabilities;
}

double expected_reward(const Mdp& mdp, std::uint32_t state, std::uint32_t action, At at) {
  if (!mdp.available(state, action, at)) return std::numeric_limits<double>::quiet_NaN();
  const core::ModelView model = mdp.view();
  return model.mean_reward[model.first_row(at.instance, at.step, state) + action];
}

std::vector<RewardTerm> reward_distribution(const Mdp& mdp, std::uint32_t state,
                                            std::uint32_t action, std::uint32_t next_state, At at) {
  model::check_index("next state", next_state, mdp.states());
  std::map<std::pair<double, float>, double> joint;
  double total = 0;
  for (const Outcome& outcome : mdp.outcomes(state, action, at)) {
    if (outcome.next_state != next_state) continue;
    joint[{outcome.reward, outcome.deviation}] += outcome.probability;
    total += outcome.probability;
  }
  std::vector<RewardTerm> terms;
  terms.reserve(joint.size());
  for (const auto& [paid, probability] : joint) {
    terms.push_back({probability / total, paid.first, paid.second});
  }
  return terms;
}

}  // namespace rollcast
