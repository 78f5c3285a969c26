#pragma once

#include <cstdint>

#include <rollcast/detail/device_counts.cuh>
#include <rollcast/detail/for_each.cuh>
#include <rollcast/extend/player.hpp>

namespace rollcast::extend {

namespace impl {

/// A thread for each environment, which stays in registers for the whole launch.
template <class E, class P>
struct Play {
  detail::RolloutLaunch launch;
  Code<E, P> code;

  __device__ void operator()(std::uint32_t env) const {
    Player<E, P> player;
    player.open(launch, code, env);
    for (std::uint32_t step = 0; step < launch.steps && player.wanted(); ++step) {
      player.decide(launch, code);
      player.move(launch, code);
      player.settle(launch, code, cuda::DeviceCounts{launch.visits.counts});
    }
    player.close(launch, code);
  }
};

}  // namespace impl

/// Gives your types a kernel. Write one line in a .cu file of your program for each use of them:
///
///     template class rollcast::extend::Kernel<Maze>;              // environment(Maze{})
///     template class rollcast::extend::Kernel<Maze, Walker>;      // fuse(Maze{}, Walker{})
///     template class rollcast::extend::Kernel<rollcast::Mdp, Walker>;  // fuse(mdp, Walker{})
template <class E, class P = NoPolicy>
class Kernel {
  static void enqueue(detail::Engine& cuda, const detail::RolloutLaunch& launch,
                      const impl::Code<E, P>& code) {
    detail::cuda_for_each(cuda, launch.batch.envs, impl::Play<E, P>{launch, code});
  }

  static inline const auto kRegistered = impl::kernel_of<E, P> = enqueue;
};

}  // namespace rollcast::extend
