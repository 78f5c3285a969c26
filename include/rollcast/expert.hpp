#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// What an expert is asked to label.
struct Question {
  std::uint32_t state;
  std::uint32_t instance;             ///< Counted from the model's first.
  std::optional<std::uint32_t> step;  ///< Only for an expert that is `per_step`.
};

struct ExpertOptions {
  bool per_step = false;  ///< Its answers depend on the step of the episode.
};

/// Labels states with actions: a table, or a function on the host. It sees the true state.
class Expert {
 public:
  /// Returns an action for each question. It is called on the thread that calls rollcast: once a
  /// round while it only labels, and once a step while it also acts.
  using Function = std::function<std::vector<std::uint32_t>(std::span<const Question>)>;

  Expert(Policy table);  // NOLINT(google-explicit-constructor): any policy is an expert.

  /// The policy of `solve`.
  [[nodiscard]] static Expert optimal(const Context& context, const Mdp& mdp);
  /// Follows `table`, but with probability `noise` picks uniformly among the available actions.
  [[nodiscard]] static Expert noisy(const Mdp& mdp, const Policy& table, double noise);

  /// A function with one answer to each question. It is never asked the same one twice.
  [[nodiscard]] static Expert deterministic(Function function, ExpertOptions options = {});
  /// A function that is asked afresh about every visit.
  [[nodiscard]] static Expert stochastic(Function function, ExpertOptions options = {});

  /// Empty for a function.
  [[nodiscard]] const std::optional<Policy>& table() const { return table_; }
  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] bool per_step() const { return per_step_; }
  /// Whether it has one label for every state of `mdp` that has actions.
  [[nodiscard]] bool deterministic_in(const Mdp& mdp) const;

 private:
  Expert(Function function, ExpertOptions options, bool deterministic);

  std::optional<Policy> table_;
  Function function_;
  bool per_step_;
  bool deterministic_ = false;
};

}  // namespace rollcast
