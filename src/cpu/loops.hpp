#pragma once

#include <cstdint>

#include <rollcast/core/model_view.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/host_counts.hpp>

namespace rollcast::cpu {

using detail::VisitTable;

/// The loops that are built for one lane type. Each takes a range that is a multiple of `lanes`
/// long through a launch, on the calling thread.
struct Loops {
  std::uint32_t lanes;
  void (*advance)(const detail::RolloutLaunch& launch, core::Range envs, const VisitTable& visits);
  /// These two return whether they refused any action.
  bool (*step)(const detail::StepLaunch& launch, core::Range envs);
  bool (*query)(const detail::QueryLaunch& launch, core::Range queries);
  void (*play)(const detail::BanditLaunch& launch, core::Range runs);
  void (*learn)(const detail::LearningLaunch& launch, core::Range runs);
};

namespace avx512 {
extern const Loops kLoops;
}
namespace avx2 {
extern const Loops kLoops;
}
namespace avx2_16 {
extern const Loops kLoops;
}
namespace avx2_8 {
extern const Loops kLoops;
}
namespace avx2_1 {
extern const Loops kLoops;
}
namespace scalar {
extern const Loops kLoops;
}

}  // namespace rollcast::cpu
