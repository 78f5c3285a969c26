#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <rollcast/dagger.hpp>

#include "imitation/arena.hpp"
#include "imitation/judge.hpp"
#include "simulate/division.hpp"

namespace rollcast::imitation {

/// Refits the learner of every repeat and marks it: exactly, or by fresh episodes. Each repeat
/// belongs to one rank, and every call is collective.
class Examiner {
 public:
  /// `context` may be `auto`. Episodes are played on `chosen`.
  Examiner(const Context& context, const Context& chosen, const Environment& environment,
           const Expert& expert, const DaggerOptions& options, bool per_step);

  [[nodiscard]] double expert_value() const { return expert_value_; }

  /// [repeat]
  [[nodiscard]] std::vector<Policy> refit(const DataSet& data) const;
  /// [repeat][instance]
  [[nodiscard]] std::vector<Marks> mark(std::span<const Policy> policies, const DataSet& data,
                                        std::uint32_t round);

  /// The values of the policies that `marks` chose. The best of several estimates is too high, so
  /// episodes that had no say in the choice take their place.
  [[nodiscard]] std::vector<double> confirm(std::span<const Policy> best,
                                            std::vector<double> marks);

  /// For a data set that does not grow out of the last one.
  void forget() { marked_.assign(marked_.size(), {}); }

 private:
  /// The exact marks of a repeat, which hold until its policy or its labelled places change.
  struct Marked {
    std::optional<Policy> policy;
    std::size_t places = 0;
    std::vector<Marks> marks;
  };

  template <class Work>
  void for_each_repeat(bool in_parallel, const Work& work) const;
  [[nodiscard]] std::vector<double> test(std::span<const Policy> policies, std::uint32_t round);
  [[nodiscard]] std::vector<double> test_own(std::span<const Policy> policies, std::uint32_t round);

  Context context_;
  simulate::Division repeats_;
  std::uint32_t first_;  ///< This rank's first repeat.
  Mdp mdp_;
  Learner learner_;
  bool per_step_;
  std::optional<Judge> judge_;
  std::optional<Arena> tests_;
  double expert_value_ = kUnknown;
  std::vector<Marked> marked_;  ///< [repeat], of this rank's.
};

}  // namespace rollcast::imitation
