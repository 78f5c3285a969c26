#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/detail/rollout_launch.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/simulate.hpp>

#include "simulate/own_code.hpp"

namespace rollcast::simulate {

/// Refuses a `count` of `what` that the model's instances cannot share equally.
void check_shared_equally(std::string_view what, std::uint64_t count, std::uint64_t most,
                          const Mdp& mdp);

/// Checks the size of a batch of environments of `mdp`, and numbers them.
[[nodiscard]] core::Population populate(const Mdp& mdp, std::uint64_t envs,
                                        std::uint64_t first_replica);

/// The arrays of `into`, once each is known to be what a launch of `envs` will take it for.
[[nodiscard]] detail::RecordView record_view(Trajectories& into, const Context& context,
                                             const Environment& environment, std::uint32_t envs);

/// Owns the state of a batch of environments, and cuts its work into launches.
class Batch {
 public:
  Batch(Context context, const Environment& environment, const BatchOptions& options);
  Batch(Context context, const Environment& environment, const core::Population& who,
        std::uint64_t seed);

  /// Goes back to step 0, with the random words of `round` and of the repeats from this one on.
  void restart(std::uint32_t round = 0, std::uint32_t first_repeat = 0);

  /// Adds the visits of all later steps to `visits`.
  void count_visits(const detail::VisitView& visits) { launch_.visits = visits; }
  void take_lessons(const detail::LessonView& lessons) { launch_.lessons = lessons; }

  void run(const core::Dynamics& dynamics, std::uint64_t steps, detail::RecordView record = {});

  /// Runs a batch at step 0 until each environment has met `quota`.
  Statistics play(const core::Dynamics& dynamics, detail::Quota quota);

  /// One launch. Returns whether each environment has met `quota`, if it is set.
  bool advance(const core::Dynamics& dynamics, detail::Quota quota, std::uint32_t steps);
  [[nodiscard]] std::uint32_t steps_per_launch() const;
  /// How much is done of `quota` or, if that is not set, of `steps`.
  [[nodiscard]] double fraction_of(detail::Quota quota, std::uint64_t steps) const;

  /// Both of these need a `run` first, if only of 0 steps.
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] const core::BatchView& view() const { return launch_.batch; }

  [[nodiscard]] bool at_start() const { return launch_.first_step == 0; }
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  [[nodiscard]] std::uint64_t episodes_in(detail::Quota quota) const;
  void launch(std::uint32_t steps);

  Context context_;
  std::optional<OwnCode> own_;
  Buffer<std::uint32_t> words_;
  Buffer<double> reals_;
  Buffer<std::uint64_t> counts_;
  detail::RolloutLaunch launch_{};
  mutable std::optional<core::Totals> totals_;  ///< Since the last launch.
};

}  // namespace rollcast::simulate
