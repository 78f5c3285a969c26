#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <rollcast/core/random.hpp>
#include <rollcast/detail/observers.hpp>

#include "cpu/loops/variant.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {

/// Holds a block of steps of some environments in the cache, and then writes them to a launch's
/// record in long runs. Written a group at a time, its rows would push each other out of the cache.
class StagedRecord {
 public:
  static constexpr std::uint32_t kEnvs = 512;

  /// An observer for the steps and environments from these on.
  struct Recorder {
    static constexpr bool kObeysQuota = false;
    detail::RecordView stage;
    std::uint32_t first_step;
    std::uint32_t first_env;

    void operator()(const detail::RolloutLaunch& /*launch*/, detail::Observed<Words> seen) const {
      seen.step -= first_step;
      seen.env -= first_env;
      detail::record_step(stage, kEnvs, seen);
    }
  };

  explicit StagedRecord(const detail::RolloutLaunch& launch)
      : record_(launch.record), envs_(launch.batch.envs), stage_(launch.record) {
    auto* room = rooms_.begin();
    for_each_array([&]<class T>(T* /*whole*/, T*& staged, std::size_t /*bytes*/) {
      staged = reinterpret_cast<T*>((room++)->data());
    });
  }
  StagedRecord(const StagedRecord&) = delete;
  StagedRecord& operator=(const StagedRecord&) = delete;
  ~StagedRecord() { finish_streams(); }

  [[nodiscard]] Recorder recorder(core::Range steps, core::Range envs) const {
    return {stage_, steps.begin, envs.begin};
  }

  void write(core::Range steps, core::Range envs) {
    for_each_array([&](void* whole, const void* staged, std::size_t bytes) {
      for (std::size_t step = steps.begin; whole != nullptr && step < steps.end; ++step) {
        stream(static_cast<std::uint8_t*>(whole) + (step * envs_ + envs.begin) * bytes,
               static_cast<const std::uint8_t*>(staged) + (step - steps.begin) * kEnvs * bytes,
               envs.size() * bytes);
      }
    });
  }

 private:
  using View = detail::RecordView;

  template <class Visit>
  void for_each_array(const Visit& visit) {
    for (const auto indices : {&View::state, &View::action, &View::next_state, &View::observation,
                               &View::next_observation}) {
      visit(record_.*indices, stage_.*indices, record_.index_bytes);
    }
    visit(record_.reward, stage_.reward, sizeof(float));
    visit(record_.terminated, stage_.terminated, 1);
    visit(record_.truncated, stage_.truncated, 1);
  }

  /// The spare words put the arrays in different cache sets.
  using Room = std::array<std::uint8_t, (core::kStepsPerBlock * kEnvs + 128) * sizeof(float)>;

  alignas(64) std::array<Room, 8> rooms_;
  View record_;
  std::size_t envs_;
  View stage_;
};

}  // namespace rollcast::cpu::ROLLCAST_ISA
