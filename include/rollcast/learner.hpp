#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/data_set.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// All the labels so far of one repeat, in the order of a DataSet. They last for one call of `fit`.
struct Examples {
  Context context;
  Mdp mdp;
  std::uint32_t repeat;
  bool per_step;
  std::span<const LabelCount> counts;
  std::span<const Demonstration> trajectories;  ///< Empty unless they are kept.
};

/// Turns labels into a policy over states. For your own, set `fit`.
struct Learner {
  /// The policy may have a table for each instance and, if the examples are per step, each step.
  std::function<Policy(const Examples&)> fit;
  bool needs_steps = false;  ///< Keeps the steps apart, even if the expert does not.
  bool thread_safe = false;  ///< Lets repeats be fitted at the same time.
  std::string name;          ///< A saved run resumes only with a learner of the same name.
};

struct TableOptions {
  /// Plays each label as often as it was given. Otherwise it plays the commonest, or the lowest of
  /// those that tie.
  bool frequencies = false;
  std::optional<bool> per_step;  ///< By default, exactly when the expert is.
  /// A (step, state) without labels takes those of the state's other steps.
  bool borrow_steps = false;
};

/// A table for each instance. Where it has no label, it is uniform over the available actions.
[[nodiscard]] Learner table_learner(const TableOptions& options = {});

/// Numbers that describe each state, as [state][feature] or [instance][state][feature].
struct Features {
  std::uint32_t dimension = 0;
  std::vector<double> values;
};

struct SoftmaxOptions {
  double l2 = 1e-4;     ///< The loss adds l2 / 2 x the sum of the squared weights.
  bool greedy = false;  ///< Plays the likeliest action, instead of drawing one.
};

/// For each instance, a linear softmax classifier that minimises the mean cross-entropy of the
/// labels of all steps. It standardises the features over the states, and adds a constant one.
/// @throws InvalidArgument for a feature that is not finite, and in `fit` if the sizes do not fit.
[[nodiscard]] Learner softmax_learner(Features features, const SoftmaxOptions& options = {});

}  // namespace rollcast
