#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <rollcast/bandit.hpp>
#include <rollcast/error.hpp>

#include "bandit/limits.hpp"
#include "model/checks.hpp"
#include "model/standardize.hpp"

namespace rollcast {
namespace {

constexpr std::uint32_t kMaxArms = 1U << 20;
constexpr std::uint32_t kMaxDimension = 1U << 12;
constexpr std::uint32_t kMaxEntries = 1U << 31;

/// Passes an empty list, which is drawn.
void check_list(std::string_view name, std::span<const double> list, std::uint64_t size,
                double least, double most) {
  if (list.empty()) return;
  if (list.size() != size)
    throw InvalidArgument(fmt::format("{} has {} numbers; expected {}", name, list.size(), size));
  model::check_range(fmt::format("the size of {}", name), size, 1, kMaxEntries);
  for (std::size_t i = 0; i < size; ++i) {
    if (list[i] >= least && list[i] <= most) continue;
    throw InvalidArgument(
        fmt::format("entry {} of {} is {}; expected {} to {}", i, name, list[i], least, most));
  }
}

/// Float32 must not hide the very differences that an agent is to find.
void check_resolved(std::span<const double> means, std::uint32_t arms) {
  constexpr double kFinestSpread = 1e-5;
  for (; !means.empty(); means = means.subspan(arms)) {
    const auto [least, most] = std::ranges::minmax(means.first(arms));
    const double size = std::max(-least, most);
    if (least == most || size <= 1 || most - least >= kFinestSpread * size) continue;
    throw InvalidArgument(fmt::format(
        "the means lie from {} to {}, too close for float32; expected them less a constant", least,
        most));
  }
}

}  // namespace

Bandit Bandit::with_fixed_features(std::uint32_t arms, std::uint32_t dimension) {
  return {.arms = arms, .deviation = 0.1, .dimension = dimension, .linear = true};
}

Bandit Bandit::with_new_features(std::uint32_t arms, std::uint32_t dimension) {
  Bandit bandit = with_fixed_features(arms, dimension);
  bandit.contexts = kNewEachRound;
  return bandit;
}

Bandit Bandit::classification(std::span<const double> features,
                              std::span<const std::uint32_t> labels, std::uint32_t classes) {
  model::check_range("the number of classes", classes, 1, kMaxArms);
  model::check_range("the number of rows", labels.size(), 1, kMaxEntries / classes);
  const std::size_t columns = features.size() / labels.size();
  model::check_range("the number of features", columns, 0, kMaxDimension - 1);
  check_list("features", features, columns * labels.size(), -model::kLargestFeature,
             model::kLargestFeature);
  Bandit bandit{.arms = classes,
                .contexts = static_cast<std::uint32_t>(labels.size()),
                .means = std::vector<double>(labels.size() * classes),
                .dimension = static_cast<std::uint32_t>(columns + 1),
                .features = model::standardized(features, labels.size())};
  const double squares = std::inner_product(bandit.features.begin(), bandit.features.end(),
                                            bandit.features.begin(), 0.0);
  for (double& feature : bandit.features) feature *= std::sqrt(bandit.contexts / squares);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    model::check_index("the label", labels[row], classes);
    bandit.means[row * classes + labels[row]] = 1;
  }
  return bandit;
}

void Bandit::check() const {
  using bandit::kLargest;
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw InvalidArgument(message);
  };
  model::check_range("the number of arms", arms, 1, kMaxArms);
  model::check_range("the dimension", dimension, linear ? 1 : 0, kMaxDimension);
  model::check_range("arms x dimension", std::uint64_t{arms} * dimension, 0, kMaxEntries >> 7);
  require(!linear || deviation,
          "the bandit is linear; expected a deviation, since its means may be any number");
  require(!linear || means.empty(),
          "the bandit is linear; expected theta and features in place of means");
  require(linear || theta.empty(), "the bandit has a theta; expected it to be linear");
  require(contexts != kNewEachRound || (means.empty() && features.empty() && sequence.empty()),
          "every round has a new context; expected a number of contexts for means, features or a "
          "sequence");
  require(arm_names.empty() || arm_names.size() == arms, "the arms' names are not one for each");
  if (deviation) bandit::check_number("the deviation", *deviation, 0, kLargest);
  check_list(deviation ? "means" : "the Bernoulli means", means, std::uint64_t{contexts} * arms,
             deviation ? -kLargest : 0, deviation ? kLargest : 1);
  check_list("features", features, std::uint64_t{contexts} * (linear ? arms : 1) * dimension,
             -bandit::kLargestFactor, bandit::kLargestFactor);
  check_resolved(means, arms);
  check_list("theta", theta, dimension, -bandit::kLargestFactor, bandit::kLargestFactor);
  model::check_range("the length of the sequence", sequence.size(), 0, kMaxEntries);
  for (const std::uint32_t context : sequence)
    model::check_index("the sequence's context", context, contexts);
}

double Bandit::value_of(std::span<const std::uint32_t> policy) const {
  check();
  bandit::check_policy(*this, policy);
  if (linear ? features.empty() || theta.empty() : means.empty()) {
    throw InvalidArgument("each run draws its own means; expected a bandit whose means are given");
  }
  const std::size_t rounds = sequence.empty() ? contexts : sequence.size();
  double sum = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::size_t context = sequence.empty() ? round : sequence[round];
    const std::size_t entry = context * arms + policy[policy.size() > 1 ? context : 0];
    sum += linear
               ? std::inner_product(theta.begin(), theta.end(), &features[entry * dimension], 0.0)
               : means[entry];
  }
  return sum / static_cast<double>(rounds);
}

}  // namespace rollcast
