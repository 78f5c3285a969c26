#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/detail/own_loop.hpp>
#include <rollcast/environment.hpp>

namespace rollcast::simulate {

/// As Context::for_work, which keeps to the CPU if the environment has no kernel.
[[nodiscard]] Context context_for(const Context& context, const Environment& environment,
                                  double steps, double envs);

/// Owns what a user's loop keeps for a batch, launches it, and reports what it does wrong.
class OwnCode {
 public:
  OwnCode(Context context, Environment environment, std::uint32_t envs);

  [[nodiscard]] detail::OwnView view() {
    return {kept_.data(), fault_.data(), faulty_index_.data()};
  }
  [[nodiscard]] std::size_t state_bytes() const { return environment_.loop()->facts().state_bytes; }

  /// Waits. @throws InvalidArgument if the code gave an index that is out of range.
  void advance(const detail::RolloutLaunch& launch);

 private:
  Context context_;
  Environment environment_;
  Buffer<std::byte> kept_;
  Buffer<std::uint32_t> fault_;
  Buffer<std::uint32_t> faulty_index_;
};

}  // namespace rollcast::simulate
