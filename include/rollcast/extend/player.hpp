#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <rollcast/core/config.hpp>
#include <rollcast/core/episode.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/observers.hpp>
#include <rollcast/detail/rollout_launch.hpp>
#include <rollcast/extend/concepts.hpp>
#include <rollcast/extend/worlds.hpp>

#ifndef ROLLCAST_NO_CONTRACTION
#error "Link rollcast::extend, whose compiler options keep the bits the same on every back end"
#endif

namespace rollcast::extend::impl {

/// The user's part of a launch.
template <class E, class P>
struct Code {
  World<E> world;
  P policy;
};

/// Set when the program starts, if it has the kernel.
template <class E, class P>
inline void (*kernel_of)(detail::Engine&, const detail::RolloutLaunch&,
                         const Code<E, P>&) = nullptr;

/// One environment during a launch, on any back end. If the launch has rules, they act, and the
/// user's policy is their teacher.
template <class E, class P>
class Player {
 public:
  using Launch = detail::RolloutLaunch;
  using State = typename World<E>::State;

  /// What lasts from one launch to the next, beside the batch.
  struct Kept {
    State state;
    typename P::Memory memory;
    std::uint64_t world_words;
    std::uint64_t policy_words;
    std::uint64_t table_words;
  };

  ROLLCAST_INLINE void open(const Launch& launch, const Code<E, P>& code, std::uint32_t env) {
    const auto members = launch.batch.members<std::uint32_t>(env);
    env_ = env;
    group_ = members.group;
    instance_ = launch.dynamics.instance(group_);
    first_label_ = launch.lessons.teacher.first_rule(launch.batch.instance_of(env), env);
    allowed_ = launch.allowance(env);
    taken_ = 0;
    kept_ = launch.first_step == 0 ? Kept{} : static_cast<const Kept*>(launch.own.kept)[env];
    const auto stream = core::Stream<std::uint32_t>::open(launch.key, launch.round, members.name);
    world_random_ = Random(launch.key, stream, core::Purpose::kOutcome, kept_.world_words);
    policy_random_ = Random(launch.key, stream, core::Purpose::kLabel, kept_.policy_words);
    table_random_ = Random(launch.key, stream, core::Purpose::kAction, kept_.table_words);
    if (launch.first_step == 0) {
      progress_ = core::Progress<std::uint32_t>::from(begin_episode(launch, code));
    } else {
      progress_.resume(launch.batch, env);
    }
  }

  /// Whether it is short of its quota.
  [[nodiscard]] ROLLCAST_INLINE bool wanted() const { return allowed_ > 0; }

  /// A step is these three in turn. The host takes several environments through each, so that it
  /// has short chains of instructions to overlap.
  ROLLCAST_INLINE void decide(const Launch& launch, const Code<E, P>& code) {
    action_ = choose(launch, code);
    observation_ = code.world.recorded_observation(kept_.state);
    record_state(launch, launch.record.own_state);
  }

  ROLLCAST_INLINE void move(const Launch& launch, const Code<E, P>& code) {
    move_ = code.world.step(scene(launch), kept_.state, action_, world_random_);
  }

  /// `counts` is the back end's way to count a visit.
  template <class Counts>
  ROLLCAST_INLINE void settle(const Launch& launch, const Code<E, P>& code, const Counts& counts) {
    record_state(launch, launch.record.own_next_state);
    Move move = move_;
    if (move.action != 0) report(launch, detail::Fault::kUnavailable, action_);
    move.action = action_;
    // Neither infinity nor NaN is below this.
    if (move.reward << 1 >= 0xFF000000U) report(launch, detail::Fault::kReward, move.reward);
    const bool has_left =
        move.terminated &&
        static_cast<std::uint64_t>(code.world.cell(kept_.state)) >= launch.dynamics.states;
    move.next.state = has_left ? progress_.state : cell(launch, code);
    if constexpr (HasRemember<P>) {
      code.policy.remember(kept_.memory, action_, core::float_with_bits(move.reward));
    }

    const bool ended = progress_.ends(move, instance_.horizon);
    const bool active = true;
    watch(launch, counts,
          {taken_++, env_, group_, progress_.state, observation_, launch.dynamics.observed,
           progress_.age, move, ended, active, advice_});
    if (ended) {
      --allowed_;
      progress_.take(move, launch.dynamics.discount, true, true, begin_episode(launch, code));
    } else {
      progress_.take(move, launch.dynamics.discount, false, false, 0);
    }
  }

  ROLLCAST_INLINE void close(const Launch& launch, const Code<E, P>& code) {
    const core::BatchView& batch = launch.batch;
    kept_.world_words = world_random_.drawn();
    kept_.policy_words = policy_random_.drawn();
    kept_.table_words = table_random_.drawn();
    static_cast<Kept*>(launch.own.kept)[env_] = kept_;
    progress_.suspend(batch, env_);
    if (launch.dynamics.observed)
      batch.observation[env_] = code.world.recorded_observation(kept_.state);
    launch.count(batch.episodes[env_], launch.allowance(env_) - allowed_);
    launch.count(batch.steps[env_], taken_);
  }

 private:
  static constexpr bool kHasPolicy = !std::is_same_v<P, NoPolicy>;

  /// Returns the first cell.
  ROLLCAST_INLINE std::uint32_t begin_episode(const Launch& launch, const Code<E, P>& code) {
    kept_.state = code.world.reset({launch.dynamics, instance_, 0}, world_random_);
    if constexpr (HasReset<P>) {
      code.policy.reset(kept_.memory, policy_random_);
    } else {
      kept_.memory = typename P::Memory{};
    }
    return cell(launch, code);
  }

  [[nodiscard]] ROLLCAST_INLINE Scene scene(const Launch& launch) const {
    return {launch.dynamics, instance_, progress_.age};
  }

  ROLLCAST_INLINE std::uint32_t choose(const Launch& launch, const Code<E, P>& code) {
    const core::Dynamics& dynamics = launch.dynamics;
    const bool by_table = !kHasPolicy || dynamics.rules != nullptr;
    std::uint32_t action = 0;
    if (by_table) {
      const std::uint32_t rule = dynamics.rule(instance_, progress_.state, progress_.age);
      action = rule < core::kMixtureBit
                   ? rule
                   : core::act_on(rule, dynamics.mixtures, table_random_.word());
      if (!launch.lessons.set) return action;
      const std::uint32_t coin = policy_random_.word();
      advice_ = launch.lessons.teacher.advise(first_label_, progress_.age, progress_.state, true,
                                              kHasPolicy ? 0 : policy_random_.word(), coin);
    }
    if constexpr (kHasPolicy) {
      const Observation<E>& seen = code.world.observe(scene(launch), kept_.state);
      advice_.label = below(
          launch, static_cast<std::int64_t>(code.policy.act(kept_.memory, seen, policy_random_)),
          dynamics.actions, detail::Fault::kAction);
    }
    return by_table && !advice_.acts ? action : advice_.label;
  }

  template <class Counts>
  ROLLCAST_INLINE static void watch(const Launch& launch, const Counts& counts,
                                    const detail::Observed<std::uint32_t>& seen) {
    if (launch.record.index_bytes > 0) {
      detail::record_step(launch.record, launch.batch.envs, seen);
    } else if (launch.lessons.set) {
      detail::Pupil<Counts>{counts}(launch, seen);
    } else if (launch.visits.counts != nullptr) {
      detail::VisitCounter<Counts, false>{counts}(launch, seen);
    }
  }

  ROLLCAST_INLINE void record_state(const Launch& launch, void* states) const {
    if (states == nullptr) return;
    static_cast<State*>(states)[std::size_t{taken_} * launch.batch.envs + env_] = kept_.state;
  }

  ROLLCAST_INLINE std::uint32_t cell(const Launch& launch, const Code<E, P>& code) const {
    return below(launch, code.world.cell(kept_.state), launch.dynamics.states,
                 detail::Fault::kCell);
  }

  /// An index that is out of range is reported, and 0 keeps the tables safe until then.
  ROLLCAST_INLINE std::uint32_t below(const Launch& launch, std::int64_t index, std::uint32_t count,
                                      detail::Fault fault) const {
    if (static_cast<std::uint64_t>(index) < count) return static_cast<std::uint32_t>(index);
    report(launch, fault, static_cast<std::uint32_t>(index));
    return 0;
  }

  ROLLCAST_INLINE void report(const Launch& launch, detail::Fault fault,
                              std::uint32_t index) const {
    if (launch.own.fault[env_] != 0) return;
    launch.own.fault[env_] = static_cast<std::uint32_t>(fault);
    launch.own.faulty_index[env_] = index;
  }

  Kept kept_;
  core::Progress<std::uint32_t> progress_;
  core::Instance<std::uint32_t> instance_;
  core::Advice<std::uint32_t> advice_{};
  Move move_;
  std::uint32_t action_;
  std::uint32_t observation_;
  Random world_random_;
  Random policy_random_;
  Random table_random_;
  std::uint32_t env_;
  std::uint32_t group_;
  std::uint32_t first_label_;
  std::uint32_t allowed_;  ///< Counts down the launch's allowance of episodes.
  std::uint32_t taken_;
};

}  // namespace rollcast::extend::impl
