#include "offline/model_based.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "cpu/parallel.hpp"
#include "offline/fitted_values.hpp"
#include "offline/tallies.hpp"

namespace rollcast::offline {
namespace {

/// The model's value, corrected by each step's weighted surprise (Jiang and Li, 2016).
double doubly_robust(const Episode& episode, const FittedValues& fitted, double discount) {
  double value = fitted.v(0, episode.steps.front().state);
  double weight = 1;
  for (std::uint32_t step = 0; step < episode.steps.size() && weight != 0; ++step) {
    const LoggedStep& taken = episode.steps[step];
    const bool ends = (episode.terminated && step + 1 == episode.steps.size()) ||
                      taken.next_state == LoggedStep::kUnknown;
    const double future = ends ? 0 : fitted.v(step + 1, taken.next_state);
    weight *= episode.ratios[step];
    value +=
        weight * (taken.reward + discount * future - fitted.q(step, taken.state, taken.action));
    weight *= discount;
  }
  return value;
}

}  // namespace

void use_fitted_models(const Context& context, const Sample& sample, OffPolicyResult& result) {
  constexpr double kMostGuesses = 0.05;
  const Tallies tallies(sample.episodes);
  const std::vector<std::uint32_t> numbers = number_logged_states(tallies, sample.tables.states());
  require_room_for_values(sample.tables, sample.episodes, numbers.back(),
                          std::min<unsigned>(context.threads(), Tallies::kFolds + 1));
  const std::size_t episodes = sample.episodes.size();
  std::vector<double> corrected(episodes);
  std::vector<double> without(std::min<std::size_t>(Tallies::kFolds, episodes));
  double guesses = 0;
  // The last piece is the model of all folds.
  cpu::parallel_for(
      context.threads(), without.size() + 1, 1, [&](std::size_t fold, std::size_t /*end*/) {
        const Context own = Context::cpu(1);
        const bool is_whole = fold == without.size();
        const FittedValues fitted(own, sample, tallies, numbers,
                                  is_whole ? Tallies::kNoFold : static_cast<std::uint32_t>(fold));
        if (is_whole) {
          result.direct.value = fitted.at_start();
          guesses = fitted.guesses(own);
          return;
        }
        without[fold] = fitted.at_start();
        for (std::size_t i = fold; i < episodes; i += Tallies::kFolds)
          corrected[i] = doubly_robust(sample.episodes[i], fitted, sample.discount);
      });
  result.doubly_robust = mean_of(corrected);

  // The jackknife, widened by Student's t so that 1.96 of it give 95% from only ten folds.
  constexpr double kWidening = 2.262 / 1.96;
  static_assert(Tallies::kFolds == 10);
  result.direct.standard_error =
      kWidening * mean_of(without).standard_error * static_cast<double>(without.size() - 1);
  if (guesses > kMostGuesses) {
    result.warnings.push_back(
        fmt::format("the direct estimate is unreliable: its model has no data for {:.2g} steps of "
                    "a mean episode",
                    guesses));
  } else if (sample.tables.steps() > 1) {
    result.warnings.emplace_back(
        "the direct estimate is unreliable: its model is the same at every step, and the true one "
        "is not");
  } else {
    result.direct.reliable = episodes >= Tallies::kFolds;
  }
}

}  // namespace rollcast::offline
