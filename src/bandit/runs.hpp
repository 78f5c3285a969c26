#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/bandit.hpp>
#include <rollcast/bandit_stepper.hpp>
#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/detail/bandit_launch.hpp>

namespace rollcast::bandit {

/// A guess at the work of one pull, in steps of an MDP.
[[nodiscard]] double cost_of_pull(const Bandit& bandit, const core::AgentView& agent);

/// Owns a bandit's tables and the state of its runs, in the memory of a back end.
class Runs {
 public:
  /// `bandit` has been checked.
  Runs(Context context, const Bandit& bandit, const core::AgentView& agent,
       const BanditStepperOptions& options);

  /// One launch. `arms` are for an agent whose arms are given.
  void advance(std::uint32_t rounds, const detail::BanditRecord& record,
               const detail::BanditOutlook& outlook, const std::uint32_t* arms = nullptr);

  [[nodiscard]] std::uint32_t round() const { return launch_.first_round; }
  /// Waits for the rounds.
  [[nodiscard]] BanditTotals totals() const;
  /// Sets the runs up anew, as they were with these totals. An agent would forget what it learned.
  void restore(const BanditTotals& totals);

  /// Waits, and throws for the first arm that was out of range since the last call.
  void report_refusals();

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const detail::BanditLaunch& launch() const { return launch_; }

 private:
  const std::uint32_t* upload(std::span<const std::uint32_t> words);
  const std::uint32_t* upload(std::span<const double> numbers);

  Context context_;
  std::vector<Buffer<std::uint32_t>> tables_;
  Buffer<std::uint32_t> memory_;
  Buffer<double> reals_;
  Buffer<std::uint32_t> best_pulls_;
  Buffer<std::uint32_t> refused_;
  detail::BanditLaunch launch_{};
};

}  // namespace rollcast::bandit
