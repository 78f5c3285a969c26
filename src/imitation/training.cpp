#include "imitation/training.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "imitation/tables.hpp"
#include "simulate/curve.hpp"

namespace rollcast::imitation {
namespace {

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

void Training::add_round(DaggerRound round, std::vector<Policy> fitted) {
  const std::size_t learners = round.values.size();
  best_rounds.resize(learners);
  best_policies.resize(learners, fitted.front());
  rounds.push_back(std::move(round));
  policies = std::move(fitted);
  for (std::size_t learner = 0; learner < learners; ++learner) {
    const double before = rounds[best_rounds[learner]].values[learner];
    if (rounds.size() == 1 || std::isnan(before) || rounds.back().values[learner] > before) {
      best_rounds[learner] = static_cast<std::uint32_t>(rounds.size() - 1);
      best_policies[learner] = policies[learner * policies.size() / learners];
    }
  }
}

std::vector<Policy> Training::best(const Mdp& mdp) const {
  std::vector<Policy> spliced;
  for (std::span left(best_policies); !left.empty(); left = left.subspan(mdp.instances())) {
    spliced.push_back(splice(mdp, left.first(mdp.instances())));
  }
  return spliced;
}

Spread spread_of(std::span<const double> values, std::uint32_t instances) {
  std::vector<double> repeats;
  for (std::span left = values; !left.empty(); left = left.subspan(instances))
    repeats.push_back(mean_of(left.first(instances)));
  return {mean_of(values), simulate::spread_of(repeats).standard_error};
}

DaggerRound summarize(std::span<const Marks> marks, std::uint32_t instances) {
  DaggerRound round;
  Diagnostics& all = round.diagnostics;
  for (const auto& [value, own] : marks) {
    round.values.push_back(value);
    for (const auto mean : {&Diagnostics::error_on_expert, &Diagnostics::error_on_learner,
                            &Diagnostics::unlabelled}) {
      all.*mean += own.*mean / static_cast<double>(marks.size());
    }
    if (std::isnan(own.occupancy_ratio) || own.occupancy_ratio > all.occupancy_ratio) {
      all.occupancy_ratio = own.occupancy_ratio;
    }
  }
  const Spread spread = spread_of(round.values, instances);
  round.value = spread.mean;
  round.standard_error = spread.standard_error;
  return round;
}

}  // namespace rollcast::imitation
