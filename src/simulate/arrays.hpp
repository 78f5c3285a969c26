#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/outcomes_view.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/stepper.hpp>
#include <rollcast/view.hpp>

// Moves the caller's arrays to a back end, and results from it.
namespace rollcast::simulate {

/// `given` where `context` can read it: in place, or else in `staging`, which is allocated once.
/// @throws InvalidArgument, naming `what`, unless it has `size` elements.
template <class T>
const T* readable(const Context& context, std::string_view what, View<T> given, std::size_t size,
                  Buffer<T>& staging) {
  if (given.size() != size) {
    throw InvalidArgument(
        fmt::format("the list of {} has length {}; expected {}", what, given.size(), size));
  }
  const bool on_host = context.backend() != Backend::kCuda;
  if (given.on_host() == on_host || size == 0) return given.data();
  if (on_host) {
    throw InvalidArgument(fmt::format("the list of {} is on the GPU, and the back end is {}", what,
                                      to_string(context.backend())));
  }
  if (staging.size() != size) staging = Buffer<T>(context, size);
  context.engine()->upload(staging.data(), given.data(), size * sizeof(T));
  return staging.data();
}

template <class T>
std::vector<T> download(const Context& context, const T* from, std::size_t size) {
  std::vector<T> copy(size);
  if (size > 0) context.engine()->download(copy.data(), from, size * sizeof(T));
  return copy;
}

template <class T>
T download_one(const Context& context, const T* from) {
  T copy{};
  context.engine()->download(&copy, from, sizeof copy);
  return copy;
}

/// Allocates `size` of each array that `mdp` fills.
inline detail::OutcomesView allocate(const Context& context, const Mdp& mdp, std::size_t size,
                                     Outcomes& outcomes) {
  outcomes = {.next_state = {context, size},
              .next_observation = {context, mdp.observations() > 0 ? size : 0},
              .reward = {context, size},
              .terminated = {context, size}};
  return {outcomes.next_state.data(), outcomes.next_observation.data(), outcomes.reward.data(),
          outcomes.terminated.data()};
}

}  // namespace rollcast::simulate
