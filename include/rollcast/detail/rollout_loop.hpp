#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/episode.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/random.hpp>
#include <rollcast/detail/observers.hpp>
#include <rollcast/detail/rollout_launch.hpp>

namespace rollcast::detail {

/// The environments of one lane type during a launch: a CUDA thread's, or a SIMD group's.
/// Every back end opens them, advances them through the launch's steps, and closes them.
template <class W, bool kPlain, class Observer>
class Environments {
 public:
  /// Takes up the environments from number `env` on.
  ROLLCAST_INLINE void open(const RolloutLaunch& launch, std::uint32_t env) {
    using core::load;
    const core::BatchView& batch = launch.batch;
    env_ = env;
    const core::Members<W> members = batch.members<W>(env);
    group_ = members.group;
    instance_ = launch.dynamics.instance(group_);
    stream_ = core::Stream<W>::open(launch.key, launch.round, members.name);
    if constexpr (kIsTaught<Observer>) {
      first_label_ = Traits::generate([&](std::uint32_t i) {
        return launch.lessons.teacher.first_rule(batch.instance_of(env + i), env + i);
      });
    }
    allowed_ = Traits::generate([&](std::uint32_t i) { return allowance(launch, env + i); });
    active_steps_ = W(0U);
    if (launch.first_step == 0) {
      const W word = kPlain ? W(0U) : stream_.block(launch.key, 0, Purpose::kFirstState).word[0];
      const core::Position<W> start = launch.dynamics.start<kPlain>(instance_, word);
      progress_ = core::Progress<W>::from(start.state);
      observation_ = start.observation;
      return;
    }
    observation_ = W(0U);
    if (observed(launch.dynamics)) load(observation_, batch.observation + env);
    progress_.resume(batch, env);
  }

  /// Takes the launch's steps from `begin` up to `end`. `dynamics` is the launch's own, or a copy
  /// that points to faster memory.
  ROLLCAST_INLINE void advance(const RolloutLaunch& launch, const core::Dynamics& dynamics,
                               const Observer& observer, std::uint32_t begin, std::uint32_t end) {
    Draws draws;
    std::uint64_t block = (launch.first_step + begin) / kBlock;
    auto first_word = static_cast<std::uint32_t>((launch.first_step + begin) % kBlock);
    for (std::uint32_t number = begin; number < end; first_word = 0) {
      if constexpr (Traits::kCount == 1) {
        // One lane keeps its words in registers only if the loop over them is unrolled.
        for (; first_word == 0 && end - number >= kBlock && wanted(); number += kBlock) {
          draw(launch, dynamics, block++, draws);
          ROLLCAST_UNROLL
          for (std::uint32_t i = 0; i < kBlock; ++i) {
            step(launch, dynamics, observer, number + i, draws, i);
          }
        }
      }
      if (number == end || !wanted()) return;
      draw(launch, dynamics, block++, draws);
      ROLLCAST_DO_NOT_UNROLL
      for (std::uint32_t i = first_word; i < kBlock && number < end; ++i) {
        step(launch, dynamics, observer, number++, draws, i);
      }
    }
  }

  /// Takes this group and `other` through the launch, a step each in turn, so that one's table
  /// rows arrive from memory while the other works. The policy must be folded.
  ROLLCAST_INLINE void advance_with(Environments& other, const RolloutLaunch& launch,
                                    const Observer& observer) {
    core::Dynamics dynamics = launch.dynamics;
    dynamics.outcomes.distant = false;
    Environments* const groups[] = {this, &other};
    Draws draws[2];
    for (std::uint32_t number = 0; number <= launch.steps && (wanted() || other.wanted());
         ++number) {
      const std::uint64_t clock = launch.first_step + number;
      const auto word = static_cast<std::uint32_t>(clock % kBlock);
      ROLLCAST_DO_NOT_UNROLL
      for (int i = 0; i < 2; ++i) {
        Environments& group = *groups[i];
        if (number > 0)
          group.step(launch, dynamics, observer, number - 1, draws[i],
                     (word + kBlock - 1) % kBlock);
        if (number == 0 || word == 0) group.draw(launch, dynamics, clock / kBlock, draws[i]);
        dynamics.foresee(group.instance_, group.progress_.state, group.progress_.age,
                         draws[i].outcome[word]);
      }
    }
  }

  ROLLCAST_INLINE void close(const RolloutLaunch& launch) {
    using core::for_each_lane;
    using core::select;
    using core::store;
    const core::BatchView& batch = launch.batch;
    if constexpr (Observer::kObeysQuota) {
      // Lanes past their quota have run on with their neighbours. Leave no trace of that.
      const core::Mask<W> done = allowed_ == W(0U);
      progress_.state = select(done, W(0U), progress_.state);
      observation_ = select(done, W(0U), observation_);
      progress_.age = select(done, W(0U), progress_.age);
      progress_.earned = select(done, core::Real<W>(0.0), progress_.earned);
      progress_.weight = select(done, core::Real<W>(1.0), progress_.weight);
    } else {
      active_steps_ = W(launch.steps);
    }
    progress_.suspend(batch, env_);
    if (observed(launch.dynamics)) store(batch.observation + env_, observation_);
    for_each_lane(allowed_, [&](std::uint32_t i, std::uint32_t allowed) {
      launch.count(batch.episodes[env_ + i], allowance(launch, env_ + i) - allowed);
    });
    for_each_lane(active_steps_, [&](std::uint32_t i, std::uint32_t taken) {
      launch.count(batch.steps[env_ + i], taken);
    });
  }

 private:
  using Traits = core::LaneTraits<W>;
  using Purpose = core::Purpose;
  static constexpr std::uint32_t kBlock = core::kStepsPerBlock;

  /// The random words of a block of steps.
  struct Draws {
    core::Quad<W> outcome;
    core::Quad<W> action;
    core::Quad<W> reset;
    core::Quad<W> noise;
    core::Quad<W> label;
    core::Quad<W> coin;
  };

  ROLLCAST_INLINE static bool observed(const core::Dynamics& dynamics) {
    return !kPlain && dynamics.observed;
  }

  ROLLCAST_INLINE static std::uint32_t allowance(const RolloutLaunch& launch, std::uint32_t env) {
    return Observer::kObeysQuota ? launch.allowance(env) : kMaxLaunchSteps + 1;
  }

  /// Whether any lane is short of its quota.
  [[nodiscard]] ROLLCAST_INLINE bool wanted() const {
    using core::any;
    return !Observer::kObeysQuota || any(W(0U) < allowed_);
  }

  /// Fills those of `draws` that a step will read.
  ROLLCAST_INLINE void draw(const RolloutLaunch& launch, const core::Dynamics& dynamics,
                            std::uint64_t block, Draws& draws) const {
    draws.outcome = stream_.block(launch.key, block, Purpose::kOutcome);
    if (!kPlain && dynamics.draws_actions()) {
      draws.action = stream_.block(launch.key, block, Purpose::kAction);
    }
    if (!kPlain && dynamics.draws_starts()) {
      draws.reset = stream_.block(launch.key, block, Purpose::kReset);
    }
    if (!kPlain && dynamics.noisy) {
      draws.noise = core::normals_from(stream_.block(launch.key, block, Purpose::kNoise));
    }
    if constexpr (kIsTaught<Observer>) {
      const core::Teacher& teacher = launch.lessons.teacher;
      const bool tosses = teacher.beta << 1 != 0;  // At 0 and at 1, any word gives the same.
      draws.coin = tosses ? stream_.block(launch.key, block, Purpose::kCoin) : draws.outcome;
      if (teacher.mixtures.slots != nullptr)
        draws.label = stream_.block(launch.key, block, Purpose::kLabel);
    }
  }

  /// Step `number` of the launch, which takes word `i` of its block.
  ROLLCAST_INLINE void step(const RolloutLaunch& launch, const core::Dynamics& dynamics,
                            const Observer& observer, std::uint32_t number, const Draws& draws,
                            std::uint32_t i) {
    using core::any;
    using core::both;
    using core::select;
    const core::Mask<W> active = W(0U) < allowed_;
    core::Advice<W> advice{W(0U), active};
    if constexpr (kIsTaught<Observer>) {
      advice = launch.lessons.teacher.advise(first_label_, progress_.age, progress_.state, active,
                                             draws.label[i], draws.coin[i]);
    }
    core::Move<W> move = dynamics.move<kPlain>(
        instance_, progress_.state, observation_, progress_.age, draws.action[i], draws.outcome[i],
        [&](const W& own) {
          return kIsTaught<Observer> ? select(advice.acts, advice.label, own) : own;
        });
    if (!kPlain && dynamics.noisy) move.add_noise(draws.noise[i]);
    const core::Mask<W> ended = progress_.ends(move, instance_.horizon);
    observer(launch, Observed<W>{number, env_, group_, progress_.state, observation_,
                                 observed(dynamics), progress_.age, move, ended, active, advice});

    const core::Mask<W> scored = Observer::kObeysQuota ? both(ended, active) : ended;
    allowed_ = allowed_ + select(scored, W(~0U), W(0U));
    if constexpr (Observer::kObeysQuota) {
      active_steps_ = active_steps_ - select(active, W(~0U), W(0U));
    }
    core::Position<W> start{instance_.start, W(0U)};
    if (!kPlain && any(ended)) start = dynamics.start<kPlain>(instance_, draws.reset[i]);
    progress_.take(move, dynamics.discount, ended, scored, start.state);
    if (observed(dynamics)) observation_ = select(ended, start.observation, move.next.observation);
  }

  core::Progress<W> progress_;
  core::Stream<W> stream_;
  core::Instance<W> instance_;
  W group_;
  W first_label_;  ///< In the rules of the teacher.
  W observation_;
  W allowed_;  ///< Counts down the episodes of allowance().
  W active_steps_;
  std::uint32_t env_;
};

}  // namespace rollcast::detail
