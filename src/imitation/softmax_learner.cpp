#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/maths.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>
#include <rollcast/learner.hpp>

#include "cpu/parallel.hpp"
#include "imitation/cells.hpp"
#include "imitation/labels.hpp"
#include "imitation/minimize.hpp"
#include "model/standardize.hpp"

namespace rollcast {
namespace {

/// Turns scores into probabilities. Returns the logarithm of the sum of their exponentials.
double softmax(std::span<double> scores) {
  const double top = std::ranges::max(scores);
  for (double& score : scores) score = core::exp_of(score - top);
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
  for (double& score : scores) score /= sum;
  return top + core::log_of(sum);
}

/// One instance's places, in each of which the classifier chooses among the available actions.
struct Places {
  Mdp mdp;
  imitation::Cells cells;
  std::uint32_t instance;

  [[nodiscard]] std::vector<std::uint32_t> actions_in(std::uint32_t state,
                                                      std::uint32_t step) const {
    const bool complete = mdp.data().info().complete;
    std::vector<std::uint32_t> actions;
    for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
      if (complete || imitation::is_playable(mdp, action, state, {step, instance}, cells.steps > 1))
        actions.push_back(action);
    }
    return actions;
  }
};

/// The labels of one place, each as a share of all labels.
struct Example {
  std::uint32_t state;
  std::vector<std::uint32_t> actions;
  std::vector<double> shares;  ///< One for each of those.
};

std::vector<Example> examples_in(const Places& places, std::span<const LabelCount> labels) {
  double total = 0;
  for (const LabelCount& entry : labels) total += static_cast<double>(entry.count);
  std::vector<Example> examples;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const LabelCount& entry = labels[i];
    if (i == 0 || places.cells.of(entry) != places.cells.of(labels[i - 1])) {
      Example& added =
          examples.emplace_back(Example{entry.state, places.actions_in(entry.state, entry.step)});
      added.shares.resize(added.actions.size());
    }
    Example& example = examples.back();
    const auto found = std::ranges::lower_bound(example.actions, entry.label);
    if (found == example.actions.end() || *found != entry.label) continue;
    example.shares[found - example.actions.begin()] = static_cast<double>(entry.count) / total;
  }
  return examples;
}

/// The classifier of one instance.
class Classifier {
 public:
  Classifier(std::span<const double> features, const Mdp& mdp, std::span<const Example> examples,
             double l2)
      : width_(features.size() / mdp.states() + 1),
        inputs_(model::standardized(features, mdp.states())) {
    weights_ = imitation::minimize(width_ * mdp.actions(), [&](auto weights, auto gradient) {
      double loss = 0;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        loss += l2 / 2 * weights[i] * weights[i];
        gradient[i] = l2 * weights[i];
      }
      for (const Example& example : examples) loss += cross_entropy(example, weights, gradient);
      return loss;
    });
  }

  /// One for each of `actions`, valid until the next call.
  std::span<double> scores(std::uint32_t state, std::span<const std::uint32_t> actions) {
    return scores(weights_, state, actions);
  }

 private:
  std::span<double> scores(std::span<const double> weights, std::uint32_t state,
                           std::span<const std::uint32_t> actions) {
    const double* input = &inputs_[state * width_];
    scores_.clear();
    for (const std::uint32_t action : actions) {
      scores_.push_back(std::inner_product(input, input + width_, &weights[action * width_], 0.0));
    }
    return scores_;
  }

  /// Returns this example's part of the mean, and adds its derivatives to `gradient`.
  double cross_entropy(const Example& example, std::span<const double> weights,
                       std::span<double> gradient) {
    const auto& [state, actions, shares] = example;
    if (actions.size() < 2) return 0;
    const std::span<double> own = scores(weights, state, actions);
    const double mass = std::accumulate(shares.begin(), shares.end(), 0.0);
    const double labelled = std::inner_product(shares.begin(), shares.end(), own.begin(), 0.0);
    const double loss = mass * softmax(own) - labelled;
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const double slope = mass * own[i] - shares[i];
      for (std::size_t j = 0; j < width_; ++j)
        gradient[actions[i] * width_ + j] += slope * inputs_[state * width_ + j];
    }
    return loss;
  }

  std::size_t width_;
  std::vector<double> inputs_;   ///< [state][feature], with the constant last.
  std::vector<double> weights_;  ///< [action][feature]
  std::vector<double> scores_;
};

detail::RuleList rules_of(Classifier& classifier, const Places& places, bool greedy) {
  detail::RuleList list;
  std::vector<detail::Share> shares;
  for (std::uint32_t cell = 0; cell < places.cells.per_instance(); ++cell) {
    const std::uint32_t state = places.cells.state(cell);
    const std::vector<std::uint32_t> actions = places.actions_in(state, places.cells.at(cell).step);
    const std::span<double> scores = classifier.scores(state, actions);
    if (!scores.empty()) softmax(scores);
    shares.clear();
    for (std::size_t i = 0; i < actions.size(); ++i) shares.push_back({actions[i], scores[i]});
    if (greedy && !shares.empty())
      shares = {std::ranges::max(shares, {}, &detail::Share::probability)};
    list.add(shares);
  }
  return list;
}

Policy fit(const Examples& examples, const Features& features, const SoftmaxOptions& options) {
  const Mdp& mdp = examples.mdp;
  const std::size_t each = std::size_t{mdp.states()} * features.dimension;
  const bool shared = features.values.size() == each;
  if (!shared && features.values.size() != each * mdp.instances()) {
    throw InvalidArgument(
        fmt::format("there are {} rows of features; expected one for each of the {} states{}",
                    features.values.size() / features.dimension, mdp.states(),
                    mdp.instances() > 1 ? ", or that many for each instance" : ""));
  }
  // Steps differ only in the actions that they offer.
  const imitation::Cells cells(mdp,
                               examples.per_step && mdp.steps() > 1 && !mdp.data().info().complete);
  const std::vector<LabelCount> pooled = imitation::without_steps(examples.counts);
  const std::span<const LabelCount> labels = cells.steps > 1 ? examples.counts : pooled;
  std::vector<detail::RuleList> parts(mdp.instances());
  cpu::parallel_for(
      examples.context.threads(), parts.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        const Places places{mdp, cells, static_cast<std::uint32_t>(i)};
        const auto own =
            std::ranges::equal_range(labels, places.instance, {}, &LabelCount::instance);
        Classifier classifier(std::span(features.values).subspan(shared ? 0 : i * each, each), mdp,
                              examples_in(places, own), options.l2);
        parts[i] = rules_of(classifier, places, options.greedy);
      });
  detail::RuleList list;
  for (const detail::RuleList& part : parts) {
    list.add_table(part.view(1, cells.steps, cells.states), 0, cells.steps, cells.states);
  }
  return Policy::from_rules(mdp, std::move(list), {cells.steps, cells.instances});
}

}  // namespace

Learner softmax_learner(Features features, const SoftmaxOptions& options) {
  if (features.dimension == 0 || features.values.size() % features.dimension != 0) {
    throw InvalidArgument(fmt::format(
        "there are {} feature values; expected whole rows of a dimension above 0, which is {}",
        features.values.size(), features.dimension));
  }
  std::uint64_t hash = 1;
  for (std::size_t i = 0; i < features.values.size(); ++i) {
    hash = core::absorb(hash, core::bits_as<std::uint64_t>(features.values[i]));
    if (std::abs(features.values[i]) <= model::kLargestFeature) continue;
    throw InvalidArgument(fmt::format(
        "feature {} of row {} is {}; expected a number up to {} in size", i % features.dimension,
        i / features.dimension, features.values[i], model::kLargestFeature));
  }
  if (!std::isfinite(options.l2) || options.l2 <= 0) {
    throw InvalidArgument(fmt::format("l2 is {}; expected a number above 0", options.l2));
  }
  const auto shared = std::make_shared<const Features>(std::move(features));
  return {.fit = [=](const Examples& examples) { return fit(examples, *shared, options); },
          .thread_safe = true,
          .name = fmt::format("softmax {} {} {:x}", options.l2, options.greedy, hash)};
}

}  // namespace rollcast
