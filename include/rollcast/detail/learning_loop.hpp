#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/episode.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/learning/rmax_agent.hpp>
#include <rollcast/core/learning/td_agent.hpp>
#include <rollcast/core/random.hpp>
#include <rollcast/detail/learning_launch.hpp>
#include <rollcast/detail/observers.hpp>

namespace rollcast::detail {

/// The runs of one lane type during a launch: a CUDA thread's, or a SIMD group's.
template <class W, template <class> class Agent>
class LearningRuns {
 public:
  /// Takes the runs from number `run` on through the launch.
  ROLLCAST_INLINE static void learn(const LearningLaunch& launch, std::uint32_t run) {
    LearningRuns runs(launch, run);
    if (launch.starts) {
      runs.start();
    } else {
      runs.resume();
    }
    for (std::uint32_t block = 0; block < launch.blocks && runs.take_block();) ++block;
    runs.suspend();
  }

 private:
  using Traits = core::LaneTraits<W>;
  using Purpose = core::Purpose;
  using Mask = core::Mask<W>;

  struct Draws {
    core::Quad<W> outcome;
    core::Quad<W> action;
    core::Quad<W> reset;
    core::Quad<W> noise;
  };

  ROLLCAST_INLINE LearningRuns(const LearningLaunch& launch, std::uint32_t run)
      : launch_(launch), run_(run), agent_(launch.learner, run, launch.record.index_bytes > 0) {
    const core::Members<W> members = launch.batch.members<W>(run);
    instance_ = launch.dynamics.instance(members.group);
    stream_ = core::Stream<W>::open(launch.key, 0, members.name);
  }

  ROLLCAST_INLINE void start() {
    ROLLCAST_DO_NOT_UNROLL
    for (std::uint32_t run = run_; run < run_ + Traits::kCount; ++run) {
      Agent<W>::prepare(launch_.learner, run, launch_.batch.instance_of(run));
    }
    const core::Quad<W> words = stream_.block(launch_.key, 0, Purpose::kFirstState);
    const core::Position<W> first = launch_.dynamics.start<false>(instance_, words.word[0]);
    progress_ = core::Progress<W>::from(first.state);
    observation_ = first.observation;
    steps_ = episodes_ = W(0U);
    intent_ = agent_.begin(occasion(words.word[1], steps_ == episodes_));
  }

  ROLLCAST_INLINE void resume() {
    using core::float_with_bits;
    using core::read;
    const core::BatchView& batch = launch_.batch;
    const auto narrow = [&](const std::uint64_t* counts) {
      return Traits::generate(
          [&](std::uint32_t i) { return static_cast<std::uint32_t>(counts[run_ + i]); });
    };
    progress_.resume(batch, run_);
    observation_ = launch_.dynamics.observed ? read<W>(batch.observation + run_) : W(0U);
    steps_ = narrow(batch.steps);
    episodes_ = narrow(batch.episodes);
    intent_ = {read<W>(launch_.action + run_), float_with_bits(read<W>(launch_.propensity + run_))};
  }

  ROLLCAST_INLINE void suspend() const {
    using core::bits_of;
    using core::for_each_lane;
    using core::store;
    const core::BatchView& batch = launch_.batch;
    progress_.suspend(batch, run_);
    if (launch_.dynamics.observed) store(batch.observation + run_, observation_);
    for_each_lane(steps_,
                  [&](std::uint32_t i, std::uint32_t count) { batch.steps[run_ + i] = count; });
    for_each_lane(episodes_,
                  [&](std::uint32_t i, std::uint32_t count) { batch.episodes[run_ + i] = count; });
    store(launch_.action + run_, intent_.action);
    store(launch_.propensity + run_, bits_of(intent_.propensity));
  }

  [[nodiscard]] ROLLCAST_INLINE Mask wanted() const {
    using core::both;
    return both(steps_ < W(launch_.stop_steps), episodes_ < W(launch_.stop_episodes));
  }

  /// Takes each lane to the end of the block that it is in. Returns whether any took a step.
  ROLLCAST_INLINE bool take_block() {
    using core::any;
    using core::both;
    if (!any(wanted())) return false;
    const W block = steps_ >> 2U;
    const auto words = [&](Purpose purpose) { return stream_.blocks(launch_.key, block, purpose); };
    Draws draws;
    draws.outcome = words(Purpose::kOutcome);
    if (!launch_.learner.plans) draws.action = words(Purpose::kAction);
    if (launch_.dynamics.draws_starts()) draws.reset = words(Purpose::kReset);
    if (launch_.dynamics.noisy) draws.noise = core::normals_from(words(Purpose::kNoise));
    ROLLCAST_DO_NOT_UNROLL
    for (std::uint32_t i = 0; i < core::kStepsPerBlock; ++i) {
      const Mask active = both(wanted(), (steps_ & W(core::kStepsPerBlock - 1)) == W(i));
      if (any(active)) step(draws, i, active);
    }
    return true;
  }

  ROLLCAST_INLINE void step(const Draws& draws, std::uint32_t i, const Mask& active) {
    using core::any;
    using core::both;
    using core::select;
    const core::Dynamics& dynamics = launch_.dynamics;
    const W per_step(launch_.learner.sights.per_step);
    core::Move<W> move = dynamics.draw<false>(
        instance_.first_row, progress_.state * W(dynamics.actions) + intent_.action, progress_.age,
        draws.outcome[i]);
    if (dynamics.noisy) move.add_noise(draws.noise[i]);
    move.action = intent_.action;
    const Mask last = progress_.ends(move, instance_.horizon);
    if (launch_.record.index_bytes > 0) record(move, last);

    // The horizon ends nothing for a table that does not know the step.
    core::Experience<W> seen{
        .cell = progress_.age * per_step + sight(),
        .reward = move.reward,
        .next_sight = dynamics.observed ? move.next.observation : move.next.state,
        .stops = launch_.learner.sights.per_step > 0 ? last : move.terminated,
        .time = time()};
    seen.next_cell =
        select(seen.stops, seen.cell, (progress_.age + W(1U)) * per_step + seen.next_sight);

    const Mask ended = both(last, active);
    core::Position<W> first{instance_.start, W(0U)};
    if (any(ended)) first = dynamics.start<false>(instance_, draws.reset[i]);
    go_on(move, first, ended, active);
    const core::Intent<W> next =
        agent_.advance(intent_.action, seen, occasion(draws.action[i], ended), active);
    intent_ = {select(active, next.action, intent_.action),
               select(active, next.propensity, intent_.propensity)};
  }

  /// Lanes that are not `active` stay as they are.
  ROLLCAST_INLINE void go_on(core::Move<W>& move, const core::Position<W>& first, const Mask& ended,
                             const Mask& active) {
    using core::select;
    const double discount = launch_.dynamics.discount;
    const W age = progress_.age;
    const core::Real<W> weight = progress_.weight;
    move.reward = select(active, move.reward, W(0U));
    move.next.state = select(active, move.next.state, progress_.state);
    progress_.take(move, discount, ended, ended, first.state);
    progress_.age = select(active, progress_.age, age);
    if (discount < 1) progress_.weight = select(active, progress_.weight, weight);
    if (launch_.dynamics.observed) {
      observation_ =
          select(ended, first.observation, select(active, move.next.observation, observation_));
    }
    steps_ = select(active, steps_ + W(1U), steps_);
    episodes_ = select(ended, episodes_ + W(1U), episodes_);
  }

  ROLLCAST_INLINE void record(const core::Move<W>& move, const Mask& ended) const {
    using core::bits_of;
    using core::store;
    using core::store_as;
    std::uint32_t steps[Traits::kCount];
    store(steps, steps_);
    const core::Advice<W> none{};
    record_step(launch_.record, launch_.batch.envs,
                Observed<W>{steps[0], run_, steps_, progress_.state, observation_,
                            launch_.dynamics.observed, progress_.age, move, ended, ended, none});
    store_as(launch_.recorded_propensity + std::size_t{steps[0]} * launch_.batch.envs + run_,
             bits_of(intent_.propensity));
  }

  [[nodiscard]] ROLLCAST_INLINE W sight() const {
    return launch_.dynamics.observed ? W(observation_) : W(progress_.state);
  }
  [[nodiscard]] ROLLCAST_INLINE W time() const {
    return launch_.counts_episodes ? W(episodes_) : W(steps_);
  }

  [[nodiscard]] ROLLCAST_INLINE core::Occasion<W> occasion(const W& word,
                                                           const Mask& begins) const {
    return {progress_.age * W(launch_.learner.sights.per_step) + sight(),
            progress_.age,
            sight(),
            time(),
            word,
            begins};
  }

  const LearningLaunch& launch_;
  std::uint32_t run_;
  Agent<W> agent_;
  core::Progress<W> progress_;
  core::Stream<W> stream_;
  core::Instance<W> instance_;
  core::Intent<W> intent_;
  W observation_;
  W steps_;
  W episodes_;
};

}  // namespace rollcast::detail
