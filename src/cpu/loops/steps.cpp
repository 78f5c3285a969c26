#include <cstdint>

#include <rollcast/detail/query_launch.hpp>
#include <rollcast/detail/step_launch.hpp>

#include "cpu/loops/variant.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {
namespace {

template <bool kPlain, class Launch>
__attribute__((flatten, noinline)) bool run_groups(const Launch& shared_launch, core::Range range) {
  // The compiler cannot tell that stores leave the caller's launch alone.
  const Launch launch = shared_launch;
  bool refused = false;
  for (std::uint32_t i = range.begin; i < range.end; i += kLanes) {
    refused = launch.template run<Words, kPlain>(i) || refused;
  }
  return refused;
}

}  // namespace

bool step(const detail::StepLaunch& launch, core::Range envs) {
  return launch.plain() ? run_groups<true>(launch, envs) : run_groups<false>(launch, envs);
}

bool query(const detail::QueryLaunch& launch, core::Range queries) {
  return launch.plain() ? run_groups<true>(launch, queries) : run_groups<false>(launch, queries);
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
