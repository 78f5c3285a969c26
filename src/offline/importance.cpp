#include "offline/importance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>

namespace rollcast::offline {
namespace {

/// Calls `visit(step, weight, reward)`, with the weight up to that step and the discounted reward.
template <class Visit>
void for_each_decision(const Episode& episode, double discount, const Visit& visit) {
  double weight = 1;
  double scale = 1;
  for (std::size_t step = 0; step < episode.steps.size(); ++step, scale *= discount) {
    weight *= episode.ratios[step];
    visit(step, weight, scale * episode.steps[step].reward);
  }
}

OffPolicyEstimate per_decision(const Sample& sample) {
  std::vector<double> values;
  for (const Episode& episode : sample.episodes) {
    double& value = values.emplace_back();
    for_each_decision(episode, sample.discount,
                      [&](std::size_t, double weight, double reward) { value += weight * reward; });
  }
  return mean_of(values);
}

/// A ratio of sums has the standard error of each episode's influence on it (the delta method).
OffPolicyEstimate weighted(std::span<const double> weights, std::span<const double> returns) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double value =
      std::inner_product(weights.begin(), weights.end(), returns.begin(), 0.0) / total;
  std::vector<double> influences(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    influences[i] = weights[i] * (returns[i] - value) * static_cast<double>(weights.size()) / total;
  }
  return {value, mean_of(influences).standard_error};
}

/// An episode that has ended keeps its weight at later steps, and earns nothing there.
OffPolicyEstimate weighted_per_decision(const Sample& sample, std::span<const double> weights) {
  const std::size_t steps = longest(sample.episodes);
  std::vector<double> totals(steps + 1);
  std::vector<double> means(steps);
  for (std::size_t i = 0; i < weights.size(); ++i)
    totals[sample.episodes[i].steps.size()] += weights[i];
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  for (const Episode& episode : sample.episodes) {
    for_each_decision(episode, sample.discount,
                      [&](std::size_t step, double weight, double reward) {
                        totals[step] += weight;
                        means[step] += weight * reward;
                      });
  }
  std::vector<double> missed(steps + 1);  // By a unit of weight that ends before each step.
  for (std::size_t step = steps; step-- > 0;) {
    totals[step] = totals[step] > 0 ? totals[step] : 1;
    means[step] /= totals[step];
    missed[step] = missed[step + 1] + means[step] / totals[step];
  }
  std::vector<double> influences;
  for (const Episode& episode : sample.episodes) {
    double influence = -weights[influences.size()] * missed[episode.steps.size()];
    for_each_decision(episode, sample.discount,
                      [&](std::size_t step, double weight, double reward) {
                        influence += weight * (reward - means[step]) / totals[step];
                      });
    influences.push_back(influence * static_cast<double>(weights.size()));
  }
  return {std::accumulate(means.begin(), means.end(), 0.0), mean_of(influences).standard_error};
}

/// Hill's estimate, from the largest weights, of the k in a tail that falls as w^(-1/k).
double tail_shape(std::span<const double> weights) {
  std::vector<double> positive;
  std::ranges::copy_if(weights, std::back_inserter(positive),
                       [](double weight) { return weight > 0; });
  const auto count = static_cast<double>(positive.size());
  const auto tail = static_cast<std::ptrdiff_t>(std::min(count / 5, 3 * std::sqrt(count)));
  std::ranges::nth_element(positive, positive.begin() + tail, std::greater{});
  double sum = 0;
  for (std::ptrdiff_t i = 0; i < tail; ++i) sum += std::log(positive[i] / positive[tail]);
  return sum / static_cast<double>(tail);
}

}  // namespace

std::vector<double> weights_of(const Sample& sample, std::size_t steps) {
  std::vector<double> weights;
  weights.reserve(sample.episodes.size());
  for (const Episode& episode : sample.episodes) {
    const auto ratios = episode.ratios.first(std::min(steps, episode.ratios.size()));
    weights.push_back(std::accumulate(ratios.begin(), ratios.end(), 1.0, std::multiplies{}));
  }
  return weights;
}

std::vector<double> returns_of(const Sample& sample) {
  std::vector<double> returns;
  for (const Episode& episode : sample.episodes) {
    double& sum = returns.emplace_back();
    for_each_decision(episode, sample.discount,
                      [&](std::size_t, double, double reward) { sum += reward; });
  }
  return returns;
}

void reweight(const Sample& sample, OffPolicyResult& result) {
  const std::vector<double> weights = weights_of(sample);
  std::vector<double> returns = returns_of(sample);
  result.weighted_importance_sampling = weighted(weights, returns);
  std::ranges::transform(weights, returns, returns.begin(), std::multiplies{});
  result.importance_sampling = mean_of(returns);
  result.per_decision = per_decision(sample);
  result.weighted_per_decision = weighted_per_decision(sample, weights);
}

double effective_size(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  return total == 0 ? 0
                    : total * total /
                          std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

std::string doubt_about(std::span<const double> weights) {
  constexpr double kFewest = 50;
  constexpr double kHeaviestTail = 0.7;  // Vehtari and others, 2024.
  const double size = effective_size(weights);
  const bool enough = size >= kFewest;  // False for NaN.
  if (!enough) return fmt::format("the effective sample size is {:.3g}, below {}", size, kFewest);
  if (const double shape = tail_shape(weights); shape > kHeaviestTail) {
    return fmt::format("the largest weights have a tail of shape {:.2f}, above {}", shape,
                       kHeaviestTail);
  }
  // The slack is for propensities that were rounded.
  const OffPolicyEstimate mean = mean_of(weights);
  if (std::abs(mean.value - 1) <= 4 * mean.standard_error + 1e-3) return "";
  return fmt::format(
      "the weights average {:.3g}, and should average 1: the log misses the largest, or its "
      "propensities are wrong",
      mean.value);
}

}  // namespace rollcast::offline
