#pragma once

#include <cstdint>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/philox.hpp>
#include <rollcast/core/teacher.hpp>

namespace rollcast::detail {

/// A launch takes no more steps than this, so that 32 bits can count what happens in it.
inline constexpr std::uint32_t kMaxLaunchSteps = 1U << 20;

/// Stops environments after a number of whole episodes.
struct Quota {
  std::uint32_t episodes = 0;
  std::uint32_t longer = 0;  ///< This many replicas of each instance play one more.

  [[nodiscard]] ROLLCAST_INLINE bool set() const { return episodes > 0; }
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t of(std::uint32_t replica) const {
    return episodes + (replica < longer ? 1 : 0);
  }
};

/// Where a launch writes its transitions, as [step][environment] from the launch's first step.
struct RecordView {
  std::uint32_t index_bytes = 0;  ///< Of each array of indices: 1, 2 or 4. With 0, no record.
  void* state = nullptr;
  void* action = nullptr;
  void* next_state = nullptr;
  void* observation = nullptr;
  void* next_observation = nullptr;
  float* reward = nullptr;
  std::uint8_t* terminated = nullptr;
  std::uint8_t* truncated = nullptr;
  void* own_state = nullptr;  ///< These two are for a user's environment, and may be null.
  void* own_next_state = nullptr;
};

/// Where a launch adds up its visits, as [repeat][instance][step][state].
struct VisitView {
  std::uint64_t* counts = nullptr;
  std::uint32_t size = 0;
  std::uint32_t per_instance = 0;
  std::uint32_t per_step = 0;  ///< 0 pools the steps.
};

/// The words that are kept of each step with a teacher.
enum LessonWord : std::uint8_t {
  kAge,
  kState,
  kLabel,
  kAction,
  kReward,
  kNextState,
  kFlags,
  kLessonWords
};
enum LessonFlag : std::uint8_t { kActive = 1, kTerminated = 2, kEnded = 4, kExpertActed = 8 };

/// What a launch needs beyond its visits, if an expert takes part in it.
struct LessonView {
  bool set = false;
  core::Teacher teacher{};
  std::uint32_t labels = 0;         ///< Above 0, the visits have a last index for this many labels.
  std::uint32_t* record = nullptr;  ///< [step][LessonWord][environment], or null.
};

/// What a user's code may do wrong.
enum class Fault : std::uint8_t { kNone, kAction, kUnavailable, kCell, kReward };

/// The arrays that a user's loop has beside the batch.
struct OwnView {
  void* kept = nullptr;  ///< [environment], of a type that only the loop knows.
  std::uint32_t* fault = nullptr;
  std::uint32_t* faulty_index = nullptr;
};

/// All that a back end needs to take a batch through some steps. Pointers are in its memory.
/// A launch with a record has no quota and no visits.
struct RolloutLaunch {
  core::Dynamics dynamics;
  core::BatchView batch;
  core::PhiloxKey key;
  std::uint32_t round = 0;
  std::uint64_t first_step = 0;  ///< At 0 the environments start, and the batch is only written.
  std::uint32_t steps = 0;
  Quota quota;
  RecordView record;
  VisitView visits;
  LessonView lessons;
  OwnView own;

  /// The episodes that `env` may finish in this launch.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t allowance(std::uint32_t env) const {
    if (!quota.set()) return kMaxLaunchSteps + 1;
    const std::uint64_t played = first_step == 0 ? 0 : batch.episodes[env];
    return quota.of(env % batch.replicas) - static_cast<std::uint32_t>(played);
  }

  /// Adds what happened in this launch to an environment's count of episodes or steps.
  ROLLCAST_INLINE void count(std::uint64_t& total, std::uint32_t more) const {
    total = (first_step == 0 ? 0 : total) + more;
  }
};

}  // namespace rollcast::detail
