#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <rollcast/detail/own_loop.hpp>
#include <rollcast/extend/player.hpp>

namespace rollcast::extend::impl {

/// The host's loop over a user's types, and the way to their kernel.
template <class E, class P>
class FusedLoop final : public detail::OwnLoop {
 public:
  explicit FusedLoop(const Code<E, P>& code)
      : OwnLoop({.kept_bytes = sizeof(typename Player<E, P>::Kept),
                 .state_bytes = kIsTable ? 0 : sizeof(typename World<E>::State),
                 .has_cells = kIsTable || HasCells<E>,
                 .has_policy = !std::is_same_v<P, NoPolicy>}),
        code_(code) {}

  void advance(const detail::RolloutLaunch& launch, core::Range envs,
               const detail::VisitTable& visits) const override {
    if (has_multiply_add()) return advance_with_multiply_add(launch, envs, visits);
    advance_tiles(launch, envs, visits);
  }

  [[nodiscard]] bool has_kernel() const override { return kernel_of<E, P> != nullptr; }

  void enqueue(detail::Engine& cuda, const detail::RolloutLaunch& launch) const override {
    kernel_of<E, P>(cuda, launch, code_);
  }

 private:
  static constexpr bool kIsTable = std::is_same_v<E, Mdp>;
  static_assert(alignof(typename Player<E, P>::Kept) <= 64, "a back end aligns to 64 bytes");

  // The core's maths needs a multiply-add, which is a slow call on x86 unless it is built in.
#ifdef __x86_64__
  static bool has_multiply_add() { return __builtin_cpu_supports("fma"); }
  __attribute__((target("fma")))
#else
  static bool has_multiply_add() { return true; }
#endif
  __attribute__((flatten)) void advance_with_multiply_add(const detail::RolloutLaunch& launch,
                                                          core::Range envs,
                                                          const detail::VisitTable& visits) const {
    advance_tiles(launch, envs, visits);
  }

  /// A step waits for the one before it, so the environments of a tile take turns.
  __attribute__((always_inline)) void advance_tiles(const detail::RolloutLaunch& shared_launch,
                                                    core::Range envs,
                                                    const detail::VisitTable& visits) const {
    constexpr std::uint32_t kTile = 32;
    // The compiler cannot tell that stores leave the caller's launch alone.
    const detail::RolloutLaunch launch = shared_launch;
    const Code<E, P> code = code_;
    const detail::HostCounts<std::uint32_t> counts{visits};
    std::vector<Player<E, P>> tile;
    std::vector<Player<E, P>*> playing;
    for (std::uint32_t env = envs.begin; env < envs.end;) {
      tile.resize(std::min(kTile, envs.end - env));
      playing.clear();
      for (auto& player : tile) {
        player.open(launch, code, env++);
        playing.push_back(&player);
      }
      for (std::uint32_t step = 0; step < launch.steps && !playing.empty(); ++step) {
        if (launch.quota.set())
          std::erase_if(playing, [](const auto* player) { return !player->wanted(); });
        for (auto* player : playing) player->decide(launch, code);
        for (auto* player : playing) player->move(launch, code);
        for (auto* player : playing) player->settle(launch, code, counts);
      }
      for (auto& player : tile) player.close(launch, code);
    }
  }

  Code<E, P> code_;
};

}  // namespace rollcast::extend::impl
