#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/maths.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>
#include <rollcast/learner.hpp>

#include "cpu/parallel.hpp"
#include "imitation/cells.hpp"
#include "imitation/labels.hpp"
#include "imitation/minimize.hpp"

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

/// The classifier of one instance.
class Classifier {
 public:
  Classifier(std::span<const double> features, std::uint32_t states, std::uint32_t actions)
      : actions_(actions), width_(features.size() / states + 1), inputs_(states * width_, 1) {
    for (std::size_t j = 0; j + 1 < width_; ++j) {
      const auto raw = [&](std::size_t state) { return features[state * (width_ - 1) + j]; };
      // From the first state's, so that a constant feature has no variance at all.
      double mean = 0;
      for (std::size_t s = 0; s < states; ++s) mean += (raw(s) - raw(0)) / states;
      mean += raw(0);
      double variance = 0;
      for (std::size_t s = 0; s < states; ++s)
        variance += (raw(s) - mean) * (raw(s) - mean) / states;
      const double scale = variance > 0 ? 1 / std::sqrt(variance) : 0;
      for (std::size_t s = 0; s < states; ++s) inputs_[s * width_ + j] = (raw(s) - mean) * scale;
    }
  }

  /// `labels` are in the order of their states.
  void train(std::span<const LabelCount> labels, double l2) {
    double total = 0;
    for (const LabelCount& entry : labels) total += static_cast<double>(entry.count);
    weights_ = imitation::minimize(width_ * actions_, [&](auto weights, auto gradient) {
      double loss = 0;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        loss += l2 / 2 * weights[i] * weights[i];
        gradient[i] = l2 * weights[i];
      }
      return loss + cross_entropy(labels, total, weights, gradient);
    });
  }

  void score(std::uint32_t state, std::span<double> scores) const {
    score(weights_, state, scores);
  }

 private:
  [[nodiscard]] std::span<const double> input(std::uint32_t state) const {
    return std::span(inputs_).subspan(state * width_, width_);
  }

  void score(std::span<const double> weights, std::uint32_t state, std::span<double> scores) const {
    std::ranges::fill(scores, 0);
    for (const double x : input(state)) {
      for (std::uint32_t action = 0; action < actions_; ++action)
        scores[action] += x * weights[action];
      weights = weights.subspan(actions_);
    }
  }

  /// Returns the mean, and adds its derivatives to `gradient`.
  double cross_entropy(std::span<const LabelCount> labels, double total,
                       std::span<const double> weights, std::span<double> gradient) const {
    double loss = 0;
    std::vector<double> scores(actions_);
    std::vector<double> slopes(actions_);
    for (auto entry = labels.begin(); entry != labels.end();) {
      const std::uint32_t state = entry->state;
      score(weights, state, scores);
      std::ranges::fill(slopes, 0);
      double mass = 0;
      for (; entry != labels.end() && entry->state == state; ++entry) {
        const double share = static_cast<double>(entry->count) / total;
        mass += share;
        loss -= share * scores[entry->label];
        slopes[entry->label] -= share;
      }
      loss += mass * softmax(scores);
      for (std::uint32_t action = 0; action < actions_; ++action)
        slopes[action] += mass * scores[action];
      std::span<double> row = gradient;
      for (const double x : input(state)) {
        for (std::uint32_t action = 0; action < actions_; ++action)
          row[action] += x * slopes[action];
        row = row.subspan(actions_);
      }
    }
    return loss;
  }

  std::uint32_t actions_;
  std::size_t width_;
  std::vector<double> inputs_;   ///< [state][feature], with the constant last.
  std::vector<double> weights_;  ///< [feature][action]
};

/// The classifier's rule for each (step, state) of its instance, over the available actions.
detail::RuleList rules_of(const Classifier& classifier, const Mdp& mdp,
                          const imitation::Cells& cells, std::uint32_t instance, bool greedy) {
  const bool complete = mdp.data().info().complete;
  detail::RuleList list;
  std::vector<double> scores(mdp.actions());
  std::vector<detail::Share> shares;
  for (std::uint32_t cell = 0; cell < cells.per_instance(); ++cell) {
    const std::uint32_t state = cells.state(cell);
    classifier.score(state, scores);
    shares.clear();
    for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
      if (!complete && !imitation::is_playable(mdp, action, state, {cells.at(cell).step, instance},
                                               cells.steps > 1))
        continue;
      shares.push_back({action, scores[action]});
      scores[shares.size() - 1] = scores[action];
    }
    if (greedy && !shares.empty())
      shares = {std::ranges::max(shares, {}, &detail::Share::probability)};
    if (shares.size() > 1) softmax(std::span(scores).first(shares.size()));
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i].probability = scores[i];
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
  std::vector<detail::RuleList> parts(mdp.instances());
  cpu::parallel_for(
      examples.context.threads(), parts.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        const auto instance = static_cast<std::uint32_t>(i);
        Classifier classifier(std::span(features.values).subspan(shared ? 0 : i * each, each),
                              mdp.states(), mdp.actions());
        classifier.train(std::ranges::equal_range(pooled, instance, {}, &LabelCount::instance),
                         options.l2);
        parts[i] = rules_of(classifier, mdp, cells, instance, options.greedy);
      });
  detail::RuleList list;
  for (const detail::RuleList& part : parts) {
    list.add_table(part.view(1, cells.steps, cells.states), 0, cells.steps, cells.states);
  }
  return Policy::from_rules(mdp, std::move(list), {cells.steps, cells.instances});
}

}  // namespace

Learner softmax_learner(Features features, const SoftmaxOptions& options) {
  constexpr double kLargest = 1e100;  // Its square is still a number.
  if (features.dimension == 0 || features.values.size() % features.dimension != 0) {
    throw InvalidArgument(fmt::format(
        "there are {} feature values; expected whole rows of a dimension above 0, which is {}",
        features.values.size(), features.dimension));
  }
  std::uint64_t hash = 1;
  for (std::size_t i = 0; i < features.values.size(); ++i) {
    hash = core::absorb(hash, core::bits_as<std::uint64_t>(features.values[i]));
    if (std::abs(features.values[i]) <= kLargest) continue;
    throw InvalidArgument(
        fmt::format("feature {} of row {} is {}; expected a number up to {} in size",
                    i % features.dimension, i / features.dimension, features.values[i], kLargest));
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
